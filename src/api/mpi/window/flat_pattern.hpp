#pragma once

// Carrying a target's datatype from the origin, which alone knows it, to the target.

#include <cstdint>
#include <forward_list>
#include <vector>

#include "api/mpi/datatype/pattern.hpp"
#include "api/mpi/window/command.hpp"

namespace tutti::mpi {

// Adds to `words` only if the pattern has parts or places.
FlatPattern flatten(const Pattern& pattern, std::vector<std::int64_t>& words);

class RebuiltPattern {
 public:
  RebuiltPattern(const FlatPattern& flat, std::vector<std::int64_t> words);
  RebuiltPattern(const RebuiltPattern&) = delete;
  RebuiltPattern& operator=(const RebuiltPattern&) = delete;

  const Pattern& pattern() const { return pattern_; }

 private:
  void read_insides(Pattern& pattern, const std::int64_t*& word);

  std::vector<std::int64_t> words_;  // the places point into them
  std::forward_list<std::vector<Pattern>> parts_;
  Pattern pattern_;
};

}  // namespace tutti::mpi
