#pragma once

#include <cerrno>
#include <vector>

#include "os/fibers/process.hpp"

namespace tutti::os {

template <class Entry>
struct EntryWithText {
  Entry entry{};
  std::vector<char> text = std::vector<char>(256);
};

// An entry of one of the system's databases, in a place of the caller's own. `find` takes the last
// arguments of a function such as getpwuid_r.
template <class Entry>
Entry* look_up(auto find) {
  auto& [entry, text] = callers_own<EntryWithText<Entry>>();
  Entry* found = nullptr;
  int error = 0;
  while ((error = find(&entry, text.data(), text.size(), &found)) == ERANGE)
    text.resize(2 * text.size());
  if (error != 0) errno = error;
  return found;
}

}  // namespace tutti::os
