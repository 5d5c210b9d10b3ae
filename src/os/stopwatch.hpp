#pragma once

#include <cstdint>

#include "base/time.hpp"

namespace tutti::os {

// Real seconds since some fixed instant. While a rank runs, std::chrono and the C library's clocks
// tell simulated time, to Tutti's own code too; this never does.
double real_seconds();

// Times bursts of this thread's computation, for a few nanoseconds each. Time that the thread spent
// off the processor is left out of every burst long enough to hide any.
class Stopwatch {
 public:
  // Takes some 50 µs, to learn the rate of the processor's counter.
  Stopwatch();

  void start() {
    started_ = ticks();
    if (started_ - checked_ > long_ticks_) restart_after_check();
  }

  // The computation since `start`.
  sim::Time stop() {
    const std::int64_t burst = ticks() - started_;
    return burst > long_ticks_ ? without_preemption(burst) : to_time(burst);
  }

  // The same for another thread to ask, given this one's CPU clock. The next burst starts now.
  sim::Time lap(sim::Time cpu_clock);

  // The processor's counter.
  static std::int64_t ticks() { return static_cast<std::int64_t>(__builtin_ia32_rdtsc()); }

  sim::Time to_time(std::int64_t count) const {
    return count > 0 ? static_cast<sim::Time>(static_cast<double>(count) * tick_) : 0;
  }

 private:
  void restart_after_check();
  sim::Time without_preemption(std::int64_t burst);

  double tick_ = 0;  // in picoseconds
  std::int64_t long_ticks_ = 0;
  std::int64_t started_ = 0;

  // The counter and the thread's CPU clock, when they were last read together.
  std::int64_t checked_ = 0;
  std::int64_t checked_cpu_ns_ = 0;
};

}  // namespace tutti::os
