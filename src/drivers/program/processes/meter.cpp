#include "drivers/program/processes/meter.hpp"

#include <algorithm>
#include <utility>

#include "drivers/program/core_shares.hpp"
#include "os/folding.hpp"

namespace tutti::drivers {

Meter::Meter(const scenario::Scenario& scenario, os::Line& line)
    : measured_(scenario.measures_computation),
      drops_short_bursts_(scenario.ignored_below.has_value()),
      slowdown_(scenario.protocol().slowdown(*scenario.machine, scenario.hosts[line.rank()])),
      cores_(CoreShares(scenario).cores(line.rank())),
      shortest_burst_(scenario.protocol().shortest_burst) {
  static_assert(sizeof(Experience) <= sizeof line.experience());
  if (measured_)
    estimator_.emplace(scenario, line.rank(), reinterpret_cast<Experience&>(line.experience()));
  const bool has_company = line.workers() > 1 || scenario.options.job_size > 1;
  if (measured_ && has_company && scenario.options.compute_from.empty())
    estimator_->make_forecasts();
  threads_.begin_measuring();
}

// Another thread's burst may not have ended. It is then charged as it is read.
Forecast Meter::plan() {
  if (!estimator_) return {};
  if (std::exchange(is_in_burst_, true)) estimator_->abandon();
  const Forecast forecast = estimator_->plan(0, 1, 0);
  return threads_.alone() && !os::has_folded_memory() ? forecast : Forecast();
}

void Meter::start() {
  if (estimator_) {
    estimator_->prepare();
    take_reading();
  }
  threads_.start_computing();
}

void Meter::estimate(kernel::Address site) {
  if (!std::exchange(is_in_burst_, false)) return;
  const sim::Time reading = take_reading();
  correct(reading, estimator_->end(site, reading));
}

void Meter::discard() {
  if (!std::exchange(is_in_burst_, false)) return;
  estimator_->abandon();
  correct(take_reading(), {});
}

sim::Time Meter::take_reading() {
  const sim::Time since = std::exchange(estimated_until_, threads_.elapsed(cores_));
  return estimated_until_ - since;
}

void Meter::correct(sim::Time reading, const kernel::Work& work) {
  correction_ += sim::from_seconds(work.amount + work.memory_seconds) - reading;
  memory_part_.memory_seconds += work.memory_seconds;
  memory_part_.memory_bytes += work.memory_bytes;
}

// Within a burst, it is the stand-in that asks.
kernel::Work Meter::charge() {
  if (!measured_) return {};
  if (is_in_burst_) {
    const sim::Time reading = take_reading();
    correct(reading, estimator_->lap(0, reading));
  }
  if (computed() < shortest_burst_) return {};
  charged_ = computed();
  kernel::Work work = std::exchange(memory_part_, {});
  work.amount = std::max(sim::to_seconds(charged_) - work.memory_seconds, 0.0);
  return work;
}

void Meter::end_turn(sim::Time now) {
  const sim::Time burst = computed();
  if (burst >= shortest_burst_ || drops_short_bursts_) {
    threads_.restart();
    correction_ = estimated_until_ = 0;
    memory_part_ = {};
  }
  if (burst < shortest_burst_) return;
  busy_until_ = std::max(busy_until_, now) + simulated(burst - std::min(burst, charged_));
  charged_ = 0;
}

sim::Time Meter::uncharged() const {
  threads_.read_clocks();
  return simulated(computed());
}

sim::Time Meter::simulated(sim::Time real) const {
  return sim::from_seconds(sim::to_seconds(real) * slowdown_);
}

}  // namespace tutti::drivers
