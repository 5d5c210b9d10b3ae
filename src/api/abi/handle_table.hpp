#pragma once

#include <cstdint>
#include <utility>

#include "api/abi/call.hpp"
#include "api/abi/leaks.hpp"
#include "api/mpi/error.hpp"
#include "base/slab.hpp"

namespace tutti::abi {

// How to speak of one kind of handle.
struct HandleKind {
  int null;
  const char* null_name;
  const char* noun;
  mpi::ErrorClass error_class;
};

[[noreturn]] void refuse_handle(const HandleKind& kind, int handle, const char* parameter);

inline constexpr std::uint32_t table_bits = 0xc0000000;

// Rather than predefined, or null.
inline bool is_from_a_table(int handle) {
  return (static_cast<std::uint32_t>(handle) & table_bits) == table_bits;
}

// What the handles of one kind stand for, in all ranks. A handle is good only in its own rank.
//
// As in MPICH, bits 26 to 29 of a handle give its kind, and those below are an index. The top two
// are set, which they are in no predefined handle.
template <class Value>
class HandleTable {
 public:
  constexpr explicit HandleTable(const HandleKind& kind)
      : first_(static_cast<std::uint32_t>(kind.null) | table_bits), kind_(kind), slots_() {}

  // The ranks are gone by then, and a million of them would take long to tidy up after.
  ~HandleTable() {}

  int add(Value value) {
    const mpi::Process& owner = process();
    const std::uint32_t index = slots_.acquire();
    if (index >= capacity) {
      slots_.release(index);
      mpi::fail(mpi::ErrorClass::no_mem,
                "the ranks together hold {} handles of this kind, the most", capacity);
    }
    Slot& slot = slots_[index];
    slot.owner = &owner;
    slot.value = std::move(value);
    return static_cast<int>(first_ + index);
  }

  Value* find(int handle) {
    const std::uint32_t index = index_of(handle);
    if (index >= slots_.extent()) return nullptr;
    Slot& slot = slots_[index];
    return slot.owner == current_process ? &slot.value : nullptr;
  }

  Value& at(int handle, const char* parameter) {
    Value* value = find(handle);
    if (!value) refuse_handle(kind_, handle, parameter);
    return *value;
  }

  // The handle must be in use.
  Value remove(int handle) {
    Slot& slot = slots_[index_of(handle)];
    slot.owner = this;
    slots_.release(index_of(handle));
    return std::exchange(slot.value, Value());
  }

  // Removes it, and sets it to null.
  Value free(int& handle, const char* parameter) {
    at(handle, parameter);
    forget_handle(handle);
    return remove(std::exchange(handle, kind_.null));
  }

 private:
  struct Slot {
    const void* owner = nullptr;  // the table, if it is not in use
    Value value{};
  };

  static constexpr std::uint32_t capacity = 1 << 26;

  std::uint32_t index_of(int handle) const { return static_cast<std::uint32_t>(handle) - first_; }

  std::uint32_t first_;
  HandleKind kind_;
  union {
    Slab<Slot> slots_;
  };
};

}  // namespace tutti::abi
