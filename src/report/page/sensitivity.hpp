#pragma once

#include <string_view>
#include <vector>

#include "report/page/replayer.hpp"

namespace tutti::report {

// What one part of the hardware would gain if it were twice as fast.
struct Sensitivity {
  std::string_view upgrade;  // "bandwidth", "latency", "core" or "memory"
  sim::Time saving = 0;      // contention can make it negative
};

// Leaves out what a replay cannot tell, and everything if the run is too long to replay.
std::vector<Sensitivity> try_upgrades(Replayer& replayer);

}  // namespace tutti::report
