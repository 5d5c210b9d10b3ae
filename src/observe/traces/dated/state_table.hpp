#pragma once

#include <array>
#include <optional>
#include <vector>

#include "observe/history/listener.hpp"

namespace tutti::observe {

// What a format has made of each state that it has met.
template <class T>
class StateTable {
 public:
  const T& find_or_make(State state, auto make) {
    std::vector<std::optional<T>>& of_kind = entries_[state.kind];
    if (state.id >= of_kind.size()) of_kind.resize(state.id + 1);
    std::optional<T>& entry = of_kind[state.id];
    if (!entry) entry = make();
    return *entry;
  }

 private:
  std::array<std::vector<std::optional<T>>, State::region + 1> entries_;
};

}  // namespace tutti::observe
