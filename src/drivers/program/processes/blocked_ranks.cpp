#include "drivers/program/processes/blocked_ranks.hpp"

#include <algorithm>

#include "os/stopwatch.hpp"

namespace tutti::drivers {
namespace {

constexpr sim::Time shortest_step =
    5 * sim::microsecond;  // as long as Linux takes to wake a thread
constexpr sim::Time longest_step = 1000 * sim::microsecond;

}  // namespace

void BlockedRanks::note_rest(kernel::Rank rank, const Rest& rest, sim::Time now) {
  if (rest.has_stirred) note_activity();
  if (rest.outside < Outside::ranks && rest.deadline == sim::never) return forget(rank);
  if (rest.outside == Outside::world && !await_world()) {
    looked_ = now;
    looked_really_ = os::real_seconds();
  }
  if (rest.has_stirred) last_change_ = now;
  rests_[rank] = rest;
}

bool BlockedRanks::has(Outside outside) const {
  return std::ranges::any_of(rests_, [=](auto& each) { return each.second.outside == outside; });
}

bool BlockedRanks::await_world() const {
  return has(Outside::world);
}

sim::Time BlockedRanks::first_deadline() const {
  sim::Time first = sim::never;
  for (const auto& [rank, rest] : rests_)
    first = std::min(first, rest.deadline);
  return first;
}

std::vector<kernel::Rank> BlockedRanks::ranks() const {
  std::vector<kernel::Rank> all;
  all.reserve(rests_.size());
  for (const auto& [rank, rest] : rests_)
    all.push_back(rank);
  return all;
}

// The longer looks have been in vain, the rarer they get.
sim::Time BlockedRanks::next_look(sim::Time now) {
  if (empty()) return look_after_activity_ = sim::never;
  const bool paced = await_world();
  if (has_activity_ && look_after_activity_ == sim::never && (paced || has(Outside::ranks)))
    look_after_activity_ = now + std::clamp((now - last_change_) / 64, shortest_step, longest_step);
  return std::max(now, std::min({look_after_activity_, first_deadline(),
                                 paced ? looked_ + longest_step : sim::never}));
}

double BlockedRanks::lead_over_real_time(sim::Time now) const {
  if (!await_world()) return 0;
  const double lead = sim::to_seconds(now - looked_) - (os::real_seconds() - looked_really_);
  constexpr double worth_a_wait = 200e-6;
  return lead > worth_a_wait ? lead : 0;
}

std::vector<kernel::Rank> BlockedRanks::begin_look(sim::Time now) {
  has_activity_ = false;
  look_after_activity_ = sim::never;
  // Real waits last too long, and later steps make up for that.
  constexpr double most_lag = 10e-3;
  const double real = os::real_seconds();
  looked_really_ =
      std::clamp(looked_really_ + sim::to_seconds(now - looked_), real - most_lag, real);
  looked_ = now;
  std::vector<kernel::Rank> asked;
  for (const auto& [rank, rest] : rests_) {
    if (rest.outside >= Outside::ranks || rest.deadline <= now) asked.push_back(rank);
  }
  return asked;
}

}  // namespace tutti::drivers
