#include "os/stopwatch.hpp"

#include <algorithm>
#include <ctime>

#include "os/real.hpp"

namespace tutti::os {
namespace {

constexpr std::int64_t calibration_ns = 50'000;

// Reading the CPU clock takes about a microsecond, so it is done no more often than this.
constexpr sim::Time long_burst = 200 * sim::microsecond;

std::int64_t real_nanoseconds(clockid_t clock) {
  timespec now{};
  TUTTI_REAL(clock_gettime)(clock, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

struct Reading {
  std::int64_t ticks = 0;
  std::int64_t nanoseconds = 0;
};

// The quickest of a few attempts, in case one is interrupted.
Reading read_together(std::int64_t (*ticks)()) {
  Reading best;
  std::int64_t best_spread = sim::never;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const std::int64_t before = ticks();
    const std::int64_t nanoseconds = real_nanoseconds(CLOCK_MONOTONIC);
    const std::int64_t spread = ticks() - before;
    if (spread >= best_spread) continue;
    best = {before + spread / 2, nanoseconds};
    best_spread = spread;
  }
  return best;
}

}  // namespace

double real_seconds() {
  return static_cast<double>(real_nanoseconds(CLOCK_MONOTONIC)) * 1e-9;
}

Stopwatch::Stopwatch() {
  const Reading first = read_together(ticks);
  Reading last = first;
  while (last.nanoseconds - first.nanoseconds < calibration_ns)
    last = read_together(ticks);
  tick_ = static_cast<double>((last.nanoseconds - first.nanoseconds) * sim::nanosecond) /
          static_cast<double>(last.ticks - first.ticks);
  long_ticks_ = static_cast<std::int64_t>(long_burst / tick_);
  restart_after_check();
}

void Stopwatch::restart_after_check() {
  checked_cpu_ns_ = real_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
  checked_ = started_ = ticks();
}

sim::Time Stopwatch::lap(sim::Time cpu_clock) {
  const sim::Time at_start = checked_cpu_ns_ * sim::nanosecond + to_time(started_ - checked_);
  checked_cpu_ns_ = cpu_clock / sim::nanosecond;
  checked_ = started_ = ticks();
  return std::max<sim::Time>(cpu_clock - at_start, 0);
}

sim::Time Stopwatch::without_preemption(std::int64_t burst) {
  const sim::Time before_burst = to_time(started_ - checked_);
  const std::int64_t earlier_cpu_ns = checked_cpu_ns_;
  restart_after_check();
  const sim::Time cpu = (checked_cpu_ns_ - earlier_cpu_ns) * sim::nanosecond;
  return std::clamp<sim::Time>(cpu - before_burst, 0, to_time(burst));
}

}  // namespace tutti::os
