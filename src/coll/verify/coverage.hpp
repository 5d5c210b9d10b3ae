#pragma once

// The calls that are tried. docs/collectives.md says the same in words.

#include <deque>
#include <vector>

#include "coll/verify/case.hpp"
#include "coll/verify/dice.hpp"

namespace tutti::coll::verify {

// The cases for one number of ranks. There are too many combinations to try all, so each case has
// one count or root that is due, and draws the rest.
class Coverage {
 public:
  // `density` is how many cases there are for each count in the list. Below 1, some are left out.
  Coverage(Collective collective, int ranks, double density);

  // The plainest first, and then by their counts. `sizes` are in bytes: those that the algorithm's
  // parameters give.
  std::vector<Case> all_cases(const std::vector<Count>& sizes);

  // One of those, but of at most `most_segments` times the least of the `sizes`.
  Case some_case(const std::vector<Count>& sizes, Count most_segments);

  // The highest count that is too low to make a schedule long.
  Count longest_short() const { return longest_short_; }

  // Whether the collective has a vector that an algorithm may divide, rather than blocks.
  bool has_vector() const { return has_vector_; }

 private:
  Case plain(Count count) const;
  Case drawn(Count count);
  Case drawn_around(Count bytes);
  Count short_count();
  std::vector<Count> counts();

  Collective collective_;
  int ranks_;
  double density_;
  bool has_vector_;
  Count longest_short_;
  Dice dice_;
  std::deque<MockCommunicator> communicators_;
  std::vector<Count> counts_;
};

}  // namespace tutti::coll::verify
