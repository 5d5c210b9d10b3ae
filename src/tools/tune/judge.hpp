#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>

#include "tools/tune/timer.hpp"

namespace tutti::tools::tune {

// The sizes that one rule must serve, ascending: one, or all if the rule cannot test the size.
using Sample = std::span<const coll::Count>;

// Times as fractions of the default's, over all platforms and sizes.
struct Score {
  double mean = 1;
  double worst = 1;     // in loops too
  double in_loops = 1;  // the worst there, or the mean if no loop was timed

  // Decides between algorithms whose lone calls the model cannot tell apart.
  double overall() const { return mean + in_loops; }
};

// Compares algorithms with the default, which is the algorithm "".
class Judge {
 public:
  // Throws InputError.
  explicit Judge(const Contest& contest);

  // Nothing if the mean is past `limit`, or it cannot take one of the calls.
  std::optional<Score> score(const std::string& algorithm, Sample sample, double limit = unlimited);

  // No more than the mean of its score, and quicker to find. The search ends at `limit`.
  double least_mean(const std::string& algorithm, Sample sample, double limit);

  bool has_many_hosts() const { return timers_.front().has_many_hosts(); }

  // The mean that replaces the default.
  double bar() const { return 1 / (1 + margin()); }
  double margin() const { return contest_.terms.margin; }

  // Whether it is nowhere slower than the default by more than the margin.
  bool is_steady(const Score& score) const { return score.worst <= 1 + margin(); }

  // Roughly, of the largest call.
  double messages(const std::string& algorithm, Sample sample);
  // Whether a sample of its rounds will not do.
  bool may_drift(const std::string& algorithm, Sample sample) {
    const Workload workload = timers_.front().workload(algorithm, sample.back());
    return workload.may_drift && workload.rounds >= fewest_thinned;
  }
  bool is_costly(const std::string& algorithm, Sample sample) {
    return messages(algorithm, sample) >= costly_messages;
  }

  // What the default is and takes; over several platforms, the geometric mean.
  Finisher default_at(coll::Count bytes);

 private:
  double worst_in_loops(const std::string& algorithm, Sample sample);
  double default_seconds(Timer& timer, coll::Count bytes) const;
  double sum_of_weights(Sample sample);
  double weight_of(Timer& timer, coll::Count bytes) const;

  const Contest& contest_;
  std::deque<Timer> timers_;
  std::deque<Timer> loop_timers_;  // none if the user said how the calls are made
};

}  // namespace tutti::tools::tune
