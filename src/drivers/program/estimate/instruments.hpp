#pragma once

#include <cstdint>

#include "drivers/program/estimate/crowding.hpp"
#include "os/measuring/core_probes.hpp"
#include "os/stopwatch.hpp"

namespace tutti::drivers {

// What one real thread measures its core with.
class Instruments {
 public:
  os::Stopwatch& stopwatch() { return stopwatch_; }
  double seconds_of(std::int64_t ticks) const { return sim::to_seconds(stopwatch_.to_time(ticks)); }

  // How busy a neighbour on the physical core is. The second does not look again.
  float crowding(CrowdingScale& scale);
  float last_crowding() const { return crowding_; }

  // Since the last call.
  int new_huge_faults();

 private:
  os::Stopwatch stopwatch_;
  os::PageFaults page_faults_;
  std::int64_t probed_ = 0;  // in ticks
  float crowding_ = 0;       // then
};

}  // namespace tutti::drivers
