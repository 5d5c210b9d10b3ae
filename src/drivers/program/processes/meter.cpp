#include "drivers/program/processes/meter.hpp"

#include <algorithm>

#include "drivers/program/processes/start.hpp"

namespace tutti::drivers {

Meter::Meter(const scenario::Scenario& scenario, int rank)
    : measured_(scenario.measures_computation),
      drops_short_bursts_(scenario.ignored_below.has_value()),
      slowdown_(scenario.protocol().slowdown(*scenario.machine, scenario.hosts[rank])),
      cores_(cores_of(scenario, rank)),
      shortest_burst_(scenario.protocol().shortest_burst) {
  threads_.begin_measuring();
}

double Meter::charge() {
  if (!measured_) return 0;
  const sim::Time burst = threads_.elapsed(cores_);
  if (burst < shortest_burst_) return 0;
  charged_ = burst;
  return sim::to_seconds(burst);
}

void Meter::end_turn(sim::Time now) {
  const sim::Time burst = threads_.elapsed(cores_);
  if (burst >= shortest_burst_ || drops_short_bursts_) threads_.restart();
  if (burst < shortest_burst_) return;
  busy_until_ = std::max(busy_until_, now) + simulated(burst - std::min(burst, charged_));
  charged_ = 0;
}

sim::Time Meter::uncharged() const {
  threads_.read_clocks();
  return simulated(threads_.elapsed(cores_));
}

sim::Time Meter::simulated(sim::Time real) const {
  return sim::from_seconds(sim::to_seconds(real) * slowdown_);
}

}  // namespace tutti::drivers
