#include "drivers/program/fibers/fiber_port.hpp"

#include <utility>

#include "base/code/copies.hpp"
#include "drivers/program/fibers/rank_threads.hpp"
#include "os/workers/gates.hpp"

namespace tutti::drivers {

void FiberPort::measure_computation(const scenario::Scenario& scenario) {
  stopwatch_.emplace();
  estimator_.emplace(scenario);
  shortest_burst_ = scenario.protocol().shortest_burst;
  drops_short_bursts_ = scenario.ignored_below.has_value();
  uncharged_.resize(scenario.ranks());
}

void FiberPort::enter(kernel::CallSite site) {
  site.return_address = original_address(os::undiverted(site.return_address));
  LocalPort::enter(site);
  charge_computation(site);
  begin_call();
}

void FiberPort::leave() {
  LocalPort::leave();
  if (threads_) [[unlikely]]
    threads_->depart();
  if (away_ && fibers_.may_go_away() &&
      (!threads_ || (threads_->is_first() && threads_->is_alone())))
    plan_outing();
  else
    start_meter();
  spin_watch_.program_runs();
}

void FiberPort::work_with(os::Away& away) {
  away_ = &away;
  travellers_.resize(uncharged_.size());
  estimator_->work_with(away.workers());
}

// A rank that is to go away does so only once it is back in its own code.
void FiberPort::plan_outing() {
  forecast_ =
      estimator_->plan(rank(), threads_ ? threads_->busy_cores() : 1, away_->depth_of_call());
  const bool is_worth_it = forecast_.seconds > 0 && company_.is_worth_an_outing(forecast_.seconds);
  if (!is_worth_it || !away_->divert_call()) estimator_->prepare();
  computing_ = true;
  stopwatch_->start();
}

std::optional<Forecast> FiberPort::send_out() {
  const Forecast forecast = std::exchange(forecast_, {});
  if (forecast.seconds == 0 || !computing_ || spin_watch_.has_audited()) return std::nullopt;
  computing_ = false;
  estimator_->send_out();
  travellers_[rank()].gap = spin_watch_.take_gap();
  set_out();
  return forecast;
}

void FiberPort::take_back(sim::Time served, bool had_company) {
  company_.note_outing(had_company);
  Traveller& traveller = travellers_[rank()];
  traveller.served = served;
  if (threads_) threads_->put_back(served);
  spin_watch_.resume_gap(traveller.gap);
  estimator_->take_back(rank());
  computing_ = true;
  stopwatch_->start();
}

void FiberPort::suspend() {
  if (threads_) [[unlikely]]
    return threads_->suspend();
  fibers_.yield();
}

void FiberPort::start_meter() {
  if (!stopwatch_) return;
  forecast_ = {};
  estimator_->begin(rank(), threads_ ? threads_->busy_cores() : 1);
  computing_ = true;
  stopwatch_->start();
}

auto FiberPort::watch_poll(auto make) {
  set_loop(spin_watch_.query_begins(waiter(), last_call()));
  const auto found = make();
  spin_watch_.poll_ends(waiter(), static_cast<bool>(found));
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
  set_loop(spin_watch_.query_begins(waiter(), last_call()));
  const sim::Time now = LocalPort::read_clock();
  return spin_watch_.reading_ends(waiter(), now);
}

void FiberPort::charge_computation(kernel::CallSite site) {
  QueryStreak* const streak = spin_watch_.program_stops();
  if (away_) os::Away::note_call();
  if (threads_) [[unlikely]]
    threads_->arrive(site);
  else if (computing_)
    charge_burst(stop_meter(site.return_address), site);
  if (away_ && std::exchange(travellers_[rank()].served, std::nullopt)) come_back();
  spin_watch_.call_begins(streak);
}

kernel::Work FiberPort::stop_meter(kernel::Address site) {
  if (!std::exchange(computing_, false)) return {};
  const sim::Time reading = stopwatch_->stop();
  if (!spin_watch_.has_audited()) return estimator_->end(site, reading);
  estimator_->abandon();
  return {};
}

void FiberPort::charge_burst(kernel::Work work, kernel::CallSite site) {
  if (const auto recorded = recorded_ ? recorded_->take(rank(), site) : std::nullopt) {
    if (trace::takes_time(*recorded)) compute(*recorded);
    return;
  }
  sim::Time& uncharged = uncharged_[rank()];
  uncharged += sim::from_seconds(work.amount);
  const sim::Time served = away_ ? travellers_[rank()].served.value_or(0) : 0;
  if (served > 0 || uncharged + sim::from_seconds(work.memory_seconds) >= shortest_burst_) {
    work.amount = sim::to_seconds(std::exchange(uncharged, 0));
    compute(work, served);
  } else if (drops_short_bursts_) {
    uncharged = 0;
  }
}

}  // namespace tutti::drivers
