#include "tools/tune/timer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "frontends/loader/load.hpp"

namespace tutti::tools::tune {
namespace {

// In a model with noise, the winner of one run may only have been lucky. Many ranks even it out.
std::deque<scenario::Scenario> with_seeds(const scenario::Options& options) {
  constexpr int seeds = 4;
  constexpr int most_ranks = 64;
  std::deque<scenario::Scenario> clusters;
  const auto& transport = clusters.emplace_back(loader::load(options)).protocol().transport;
  const bool is_noisy = transport && (transport->jitter > 0 || transport->noise > 0);
  if (!is_noisy || options.ranks > most_ranks) return clusters;
  for (int seed = 1; seed < seeds; ++seed) {
    scenario::Options other = options;
    other.set.push_back(fmt::format("model.seed={}", transport->seed ^ (seed << 8)));
    clusters.push_back(loader::load(other));
  }
  return clusters;
}

// The whole time of a run that was cut off with a fraction of its messages sent. Its start says
// too little of its pace.
std::optional<double> projection(double limit, double fraction) {
  constexpr double telling = 0.25;
  constexpr double at_most = 0.95;
  if (fraction < telling) return std::nullopt;
  return limit / std::min(fraction, at_most);
}

}  // namespace

Timer::Timer(const scenario::Options& options, const Contest& contest, int calls)
    : calls_(calls), chooser_(contest.terms.selector, {}, contest.terms.plugins) {
  for (scenario::Scenario& seeded : with_seeds(options))
    timers_.emplace_back(std::move(seeded), chooser_, contest.collective);
}

std::optional<double> Timer::seconds(const std::string& algorithm, coll::Count bytes,
                                     double limit) {
  const coll::Plan* plan = plan_of(algorithm, bytes);
  if (plan == nullptr) return std::nullopt;
  Record& record = record_of(*plan, bytes);
  if (!record.seconds && record.least_seconds < limit) simulate(*plan, bytes, limit, record);
  return record.seconds && *record.seconds <= limit ? record.seconds : std::nullopt;
}

double Timer::messages(const std::string& algorithm, coll::Count bytes) {
  const coll::Plan* plan = plan_of(algorithm, bytes);
  return plan ? record_of(*plan, bytes).messages : 0;
}

const coll::Plan* Timer::plan_of(const std::string& algorithm, coll::Count bytes) {
  const coll::Plan& plan = timers_.front().plan(algorithm, bytes);
  return plan.fell_back && !algorithm.empty() ? nullptr : &plan;
}

Record& Timer::record_of(const coll::Plan& plan, coll::Count bytes) {
  History& history = histories_[plan.algorithm + "," + plan.parameters];
  const auto [place, is_new] = history.try_emplace(bytes);
  Record& record = place->second;
  if (!is_new) return record;

  record.messages = estimate_messages(timers_.front(), plan, bytes);
  if (record.messages < costly_messages) return record;
  // Calls in a row overlap, but all of them take as long as one at least.
  record.least_seconds = least_seconds(timers_.front(), plan, bytes) / calls_;
  infer_from_smaller(history, bytes);
  return record;
}

void Timer::simulate(const coll::Plan& plan, coll::Count bytes, double limit, Record& record) {
  const auto calls = static_cast<double>(timers_.size() * calls_);
  double total = 0;
  for (const drivers::CollectiveTimer& timer : timers_) {
    const sim::Time left = sim::from_seconds(std::max(limit * calls - total, 0.0));
    const engine::Result result = timer.time(plan, bytes, {.time = left}, calls_);
    if (result.stop != engine::Stop::done) {
      record.least_seconds = limit;
      const auto sent = static_cast<double>(result.traffic.messages);
      record.projected = projection(limit, sent / (record.messages * calls_));
      return;
    }
    total += sim::to_seconds(result.time);
  }
  record.seconds = total / calls;
}

}  // namespace tutti::tools::tune
