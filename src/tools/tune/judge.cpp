#include "tools/tune/judge.hpp"

#include <algorithm>
#include <cmath>

#include "base/input_error.hpp"

namespace tutti::tools::tune {
namespace {

constexpr int calls_in_a_loop = 10;

}  // namespace

Judge::Judge(const Contest& contest) : contest_(contest) {
  const int calls = contest.terms.calls_in_a_row;
  for (const scenario::Options& cluster : contest.clusters) {
    timers_.emplace_back(cluster, contest, std::max(calls, 1));
    if (calls == 0) loop_timers_.emplace_back(cluster, contest, calls_in_a_loop);
  }
}

double Judge::sum_of_weights(Sample sample) {
  double weights = 0;
  for (Timer& timer : timers_) {
    for (const coll::Count bytes : sample)
      weights += weight_of(timer, bytes);
  }
  return weights;
}

double Judge::least_mean(const std::string& algorithm, Sample sample, double limit) {
  const double weights = sum_of_weights(sample);
  double mean = 0;
  for (const coll::Count bytes : sample) {
    for (Timer& timer : timers_) {
      const double share = weight_of(timer, bytes) / weights;
      const double usual = default_seconds(timer, bytes);
      mean += share * timer.least_seconds(algorithm, bytes, (limit - mean) / share * usual) / usual;
      if (mean > limit) return mean;
    }
  }
  return mean;
}

std::optional<Score> Judge::score(const std::string& algorithm, Sample sample, double limit) {
  const double weights = sum_of_weights(sample);
  const double worst_allowed = std::max(limit, 1 + margin());
  Score score{0, 0};
  for (const coll::Count bytes : sample) {
    for (Timer& timer : timers_) {
      const double share = weight_of(timer, bytes) / weights;
      const double usual = default_seconds(timer, bytes);
      const double allowed = std::min((limit - score.mean) / share, worst_allowed);
      const std::optional<double> seconds = timer.seconds(algorithm, bytes, allowed * usual);
      if (!seconds) return std::nullopt;
      const double fraction = std::max(*seconds, sim::to_seconds(1)) / usual;
      score = {score.mean + share * fraction, std::max(score.worst, fraction)};
    }
  }
  const double in_loops = score.mean < 1 ? worst_in_loops(algorithm, sample) : 0;
  score.in_loops = in_loops > 0 ? in_loops : score.mean;
  score.worst = std::max(score.worst, in_loops);
  return score.worst <= worst_allowed ? std::optional(score) : std::nullopt;
}

// Calls in a loop overlap, so one that is quick alone can be slow there. Costly loops are left out.
double Judge::worst_in_loops(const std::string& algorithm, Sample sample) {
  double worst = 0;
  for (const coll::Count& bytes : sample) {
    const double most = std::max(messages(algorithm, {&bytes, 1}), messages("", {&bytes, 1}));
    if (most * calls_in_a_loop >= costly_messages) continue;
    for (Timer& timer : loop_timers_) {
      const double seconds = timer.seconds(algorithm, bytes).value_or(unlimited);
      worst = std::max(worst, seconds / default_seconds(timer, bytes));
    }
  }
  return worst;
}

double Judge::messages(const std::string& algorithm, Sample sample) {
  double most = 0;
  for (Timer& timer : timers_)
    most = std::max(most, timer.workload(algorithm, sample.back()).messages);
  return most;
}

Finisher Judge::default_at(coll::Count bytes) {
  double logarithms = 0;
  for (Timer& timer : timers_)
    logarithms += std::log(default_seconds(timer, bytes));
  const auto platforms = static_cast<double>(timers_.size());
  return {timers_.front().default_at(bytes), std::exp(logarithms / platforms)};
}

// Never zero, since other times are divided by it.
double Judge::default_seconds(Timer& timer, coll::Count bytes) const {
  if (const auto seconds = timer.seconds("", bytes)) return std::max(*seconds, sim::to_seconds(1));
  throw InputError("{} of {} bytes on {} ranks would take more than 50 days",
                   name_of(contest_.collective), bytes, contest_.ranks());
}

// A program's sizes count by the time that it spends on them, and others equally.
double Judge::weight_of(Timer& timer, coll::Count bytes) const {
  if (contest_.uses.empty()) return 1;
  double calls = 0;
  for (const Use& use : contest_.uses)
    calls += use.bytes == bytes ? static_cast<double>(use.calls) : 0;
  return std::max(calls, 1.0) * default_seconds(timer, bytes);
}

}  // namespace tutti::tools::tune
