#include "runtime/preload/processes/meter.hpp"

#include <algorithm>

#include "runtime/preload/processes/start.hpp"

namespace tutti::runtime {

Meter::Meter(const RunOptions& options, const Cluster& cluster, int rank)
    : measured_(options.measure_compute),
      drops_short_bursts_(cluster.settings().drops_short_bursts),
      core_speed_(options.core_speed),
      cores_(cores_of(cluster, rank)),
      shortest_burst_(
          sim::from_seconds(sim::to_seconds(cluster.protocol().shortest_burst) * core_speed_)) {
  const double host_speed = cluster.platform().host_speed(cluster.hosts()[rank]);
  if (cluster.protocol().real_speed > 0 && host_speed > 0)
    host_slowdown_ = cluster.protocol().real_speed / host_speed;
  threads_.begin_measuring();
}

double Meter::charge() {
  if (!measured_) return 0;
  const sim::Time burst = threads_.elapsed(cores_);
  if (burst < shortest_burst_) return 0;
  charged_ = burst;
  return sim::to_seconds(burst) / core_speed_;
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
  return sim::from_seconds(sim::to_seconds(real) / core_speed_ * host_slowdown_);
}

}  // namespace tutti::runtime
