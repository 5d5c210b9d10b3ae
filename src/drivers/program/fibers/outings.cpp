#include "drivers/program/fibers/outings.hpp"

#include <algorithm>

namespace tutti::drivers {
namespace {

// A burst with no traffic and a core of its own can be given more steps, once it has run three
// times as long.
constexpr int most_steps = steps_in_a_forecast / 2;
constexpr double proof_of_length = 3;

// So much it gets on trust, since no measurement is more exact.
constexpr sim::Time trusted = sim::microsecond;

constexpr double longest_wait = 0.05;

}  // namespace

Outings::Outings(const scenario::Scenario& scenario, kernel::Kernel& kernel, FiberPort& port,
                 os::Fibers& fibers)
    : scenario_(scenario),
      kernel_(kernel),
      port_(port),
      away_(*fibers.away()),
      workers_(away_.workers()),
      outings_(scenario.ranks()) {
  away_.set_listener(*this);
  workers_.set_body([this](int rank, int worker) { run(rank, worker); });
  port_.work_with(away_);
}

void Outings::sets_out() {
  const std::optional<Forecast> forecast = port_.send_out();
  if (!forecast) return;
  const kernel::Rank rank = port_.rank();
  Outing& outing = outings_[rank];
  outing.is_out = true;
  outing.may_be_extended = forecast->streaming == 0 && !kernel_.cores().shares_core(rank);
  outing.start = kernel_.clock_of(rank);
  outing.streaming = forecast->streaming;
  outing.slowdown = scenario_.protocol().slowdown(*scenario_.machine, scenario_.hosts[rank]);
  if (outing.streaming > 0) outing.slowdown = std::min(outing.slowdown, 1.0);
  outing.forecast = sim::from_seconds(forecast->seconds * outing.slowdown);
  outing.began.store(0, std::memory_order_relaxed);
  const sim::Time step = outing.forecast / steps_in_a_forecast;
  const sim::Time at_once = outing.may_be_extended ? std::min(most_steps * step, trusted) : 0;
  port_.set_alarm(waiter_of(rank), outing.start + std::max(step, at_once));
  leaving_ = rank;
  outing.has_company = out_++ > 0;
  away_.go();
}

// Each helper needs a burst or two in hand while this thread is busy with one.
void Outings::hand_over() {
  const kernel::Rank rank = *std::exchange(leaving_, std::nullopt);
  workers_.submit(rank, outings_[rank].streaming);
  while (workers_.queued() >= 3 * workers_.count() && workers_.work()) {
  }
}

void Outings::run(kernel::Rank rank, int worker) {
  port_.estimator().measure_outing(rank, worker, [this, rank] {
    if (outings_[rank].may_be_extended)
      outings_[rank].began.store(os::real_seconds(), std::memory_order_relaxed);
    away_.run(rank);
  });
}

// Further turns may bring work for helpers that would be idle.
bool Outings::await(kernel::Rank rank) {
  const Outing& outing = outings_[rank];
  while (!workers_.is_done(rank)) {
    if (workers_.queued() + 1 >= workers_.count() && workers_.work()) continue;
    const double seconds = put_off_.contains(rank) ? longest_wait : seconds_until_extension(outing);
    if (seconds <= 0) {
      port_.set_alarm(waiter_of(rank), kernel_.now() + outing.forecast / steps_in_a_forecast);
      return false;
    }
    if (!workers_.work()) workers_.await(rank, std::min(seconds, longest_wait));
  }
  return true;
}

double Outings::seconds_until_extension(const Outing& outing) const {
  const sim::Time step = outing.forecast / steps_in_a_forecast;
  const sim::Time wanted = kernel_.now() + step - outing.start;
  if (!outing.may_be_extended || step == 0 || wanted > most_steps * step) return longest_wait;
  const double began = outing.began.load(std::memory_order_relaxed);
  const double run_so_far = began == 0 ? 0 : os::real_seconds() - began;
  return proof_of_length * sim::to_seconds(wanted) / outing.slowdown - run_so_far;
}

void Outings::came_home() {
  const kernel::Rank rank = port_.rank();
  outings_[rank].is_out = false;
  --out_;
  const auto [first, end] = put_off_.equal_range(rank);
  for (auto task = first; task != end; ++task)
    port_.repeat({rank, task->second});
  put_off_.erase(first, end);
  port_.take_back(kernel_.now() - outings_[rank].start, outings_[rank].has_company || out_ > 0);
}

bool Outings::put_off(kernel::Turn turn) {
  if (outings_[turn.rank].is_out) put_off_.emplace(turn.rank, turn.token);
  return outings_[turn.rank].is_out;
}

}  // namespace tutti::drivers
