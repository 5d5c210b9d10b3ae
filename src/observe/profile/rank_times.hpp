#pragma once

#include <vector>

#include "observe/history/listener.hpp"

namespace tutti::observe {

// Each rank's time, to find those that hold up the others.
class RankTimes {
 public:
  explicit RankTimes(int ranks) : picoseconds_(ranks) {}

  void spend(kernel::Rank rank, Activity activity, sim::Time duration) {
    part_of(picoseconds_[rank], activity) += static_cast<double>(duration);
  }

  // Of a run that has ended at this time.
  SlowRanks slow_ranks(sim::Time end) const;

 private:
  std::vector<Split> picoseconds_;
};

}  // namespace tutti::observe
