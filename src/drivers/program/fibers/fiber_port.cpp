#include "drivers/program/fibers/fiber_port.hpp"

#include <utility>

#include "base/code/copies.hpp"

namespace tutti::drivers {

void FiberPort::measure_computation(const scenario::Scenario& scenario) {
  stopwatch_.emplace();
  estimator_.emplace(scenario);
  shortest_burst_ = scenario.protocol().shortest_burst;
  drops_short_bursts_ = scenario.ignored_below.has_value();
  uncharged_.resize(scenario.ranks());
}

void FiberPort::enter(kernel::CallSite site) {
  site.return_address = original_address(site.return_address);
  LocalPort::enter(site);
  charge_computation(site);
  begin_call();
}

void FiberPort::leave() {
  LocalPort::leave();
  if (stopwatch_) {
    estimator_->begin(rank());
    computing_ = true;
    stopwatch_->start();
  }
  spin_watch_.program_runs();
}

auto FiberPort::watch_poll(auto make) {
  set_loop(spin_watch_.query_begins(rank(), last_call()));
  const auto found = make();
  spin_watch_.poll_ends(rank(), static_cast<bool>(found));
  return found;
}

bool FiberPort::test(kernel::RequestId request) {
  return watch_poll([&] { return LocalPort::test(request); });
}

std::optional<std::size_t> FiberPort::test_any(std::span<const kernel::RequestId> requests) {
  return watch_poll([&] { return LocalPort::test_any(requests); });
}

std::optional<kernel::Outcome> FiberPort::test_probe(kernel::Envelope envelope) {
  return watch_poll([&] { return LocalPort::test_probe(envelope); });
}

sim::Time FiberPort::read_clock() {
  if (estimator_) estimator_->note_reading(rank());
  set_loop(spin_watch_.query_begins(rank(), last_call()));
  const sim::Time now = LocalPort::read_clock();
  return spin_watch_.reading_ends(rank(), now);
}

void FiberPort::charge_computation(kernel::CallSite site) {
  QueryStreak* const streak = spin_watch_.program_stops();
  if (std::exchange(computing_, false)) charge_burst(site);
  spin_watch_.call_begins(streak);
}

void FiberPort::charge_burst(kernel::CallSite site) {
  const sim::Time reading = stopwatch_->stop();
  kernel::Work work;
  if (spin_watch_.has_audited())
    estimator_->abandon();
  else
    work = estimator_->end(site.return_address, reading);
  if (const auto recorded = recorded_ ? recorded_->take(rank(), site) : std::nullopt) {
    if (trace::takes_time(*recorded)) compute(*recorded);
    return;
  }
  sim::Time& uncharged = uncharged_[rank()];
  uncharged += sim::from_seconds(work.amount);
  if (uncharged + sim::from_seconds(work.memory_seconds) >= shortest_burst_) {
    work.amount = sim::to_seconds(std::exchange(uncharged, 0));
    compute(work);
  } else if (drops_short_bursts_) {
    uncharged = 0;
  }
}

}  // namespace tutti::drivers
