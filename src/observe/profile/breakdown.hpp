#pragma once

#include <vector>

#include "observe/profile/profile.hpp"

namespace tutti::observe {

// The few figures of a profile that a sweep compares. Times are in seconds.
struct Breakdown {
  Split mean;  // over all ranks
  std::vector<RegionProfile> regions;

  // The longest time from a rank's first reading of the clock to its last. A lone reading counts
  // from the start.
  double timed = 0;
};

}  // namespace tutti::observe
