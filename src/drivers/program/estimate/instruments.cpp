#include "drivers/program/estimate/instruments.hpp"

#include <algorithm>
#include <utility>

namespace tutti::drivers {

// One probe may fall into a pause of the neighbour's, so the latest few count together.
float Instruments::crowding(CrowdingScale& scale) {
  constexpr double between_probes = 50e-6;
  const double since = seconds_of(os::Stopwatch::ticks() - probed_);
  if (since < between_probes) return crowding_;
  const int probes = scale.is_new() ? 50 : since > 8 * between_probes ? 4 : 1;
  for (int probe = 0; probe < probes; ++probe)
    crowding_ += (scale.rate(os::probe_crowding()) - crowding_) / 3;
  probed_ = os::Stopwatch::ticks();
  return crowding_;
}

// Only the fault of a huge page takes long, and it shows in the memory that the process holds.
// Those of Tutti's own work since the last look count too.
int Instruments::new_huge_faults() {
  constexpr long most_of_a_huge_page = 1536;
  const os::PageFaults before = std::exchange(page_faults_, os::count_page_faults());
  return static_cast<int>(
      std::min(page_faults_.count - before.count,
               (page_faults_.peak_kib - before.peak_kib) / most_of_a_huge_page));
}

}  // namespace tutti::drivers
