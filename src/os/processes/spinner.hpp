#pragma once

#include <sched.h>

#include <algorithm>

#include "os/real.hpp"
#include "os/stopwatch.hpp"

namespace tutti::os {

// Waits for a moment without falling asleep, since waking another core costs many times what a
// hand-over does. That pays only while answers come quickly and the machine has time to spare, so
// each failure makes it sit out more of the waits that follow.
class Spinner {
 public:
  // Whether `done` came true.
  bool spin_until(auto done) {
    if (to_sit_out_ > 0) {
      --to_sit_out_;
      return false;
    }
    const double start = real_seconds();
    double spent = 0;
    for (; !done() && spent < patience; spent = real_seconds() - start)
      TUTTI_REAL(sched_yield)();

    if (spent < patience) {
      penalty_ = std::max(penalty_ - 1, 0);
      return true;
    }
    const int growth = spent < lost_time_slice ? 2 : 16;
    to_sit_out_ = penalty_ = std::min((penalty_ + 1) * growth, most_sat_out);
    return done();
  }

 private:
  static constexpr double patience = 300e-6;  // longer than it takes to wake the other side
  static constexpr double lost_time_slice = 1e-3;
  static constexpr int most_sat_out = 1 << 14;

  int penalty_ = 0;
  int to_sit_out_ = 0;
};

}  // namespace tutti::os
