#pragma once

#include <vector>

#include "observe/traces/replayable/read/words.hpp"

namespace tutti::trace {

// The fields of an action of SMPI's. Those from `root` on may be left out.
class SmpiFields : public Words {
 public:
  SmpiFields(Words words, int ranks, std::int64_t default_type_bytes)
      : Words(words), ranks_(ranks), default_type_bytes_(default_type_bytes) {}

  std::int64_t elements(std::string_view what) { return take_integer(what, 0, max_bytes / 64); }
  std::vector<std::int64_t> elements_of_each_rank(std::string_view what);

  int root() { return empty() ? 0 : static_cast<int>(take_integer("root", 0, ranks_ - 1)); }

  // A type that SMPI does not know is refused if it has any elements.
  std::int64_t type_bytes(bool has_elements);

 private:
  int ranks_;
  std::int64_t default_type_bytes_;
};

}  // namespace tutti::trace
