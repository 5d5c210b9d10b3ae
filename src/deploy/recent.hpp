#pragma once

#include <array>

#include "pmpi/handles.hpp"

namespace tutti::deploy {

// What the library last said of a few handles. Asking it again would cost more than the choice of
// an algorithm does.
template <class Value>
class Recent {
 public:
  const Value* find(pmpi::Handle handle) const {
    const Entry& entry = entries_[place_of(handle)];
    return entry.handle == handle.bits() && entry.handle != 0 ? &entry.value : nullptr;
  }
  void keep(pmpi::Handle handle, const Value& value) {
    entries_[place_of(handle)] = {handle.bits(), value};
  }

 private:
  struct Entry {
    std::uintptr_t handle;
    Value value;
  };

  static constexpr int bits = 4;
  static std::size_t place_of(pmpi::Handle handle) {
    return handle.bits() * 0x9e37'79b9'7f4a'7c15 >> (64 - bits);
  }

  std::array<Entry, 1 << bits> entries_{};
};

}  // namespace tutti::deploy
