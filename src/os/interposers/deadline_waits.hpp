#pragma once

// A deadline is taken from the simulated clock, and so it comes in simulated time.

#include <cerrno>
#include <ctime>

#include "os/fibers/process.hpp"
#include "os/interposers/clocks.hpp"
#include "os/processes/deadlines.hpp"
#include "os/real.hpp"

namespace tutti::os {

inline constexpr long nanoseconds_a_second = 1'000'000'000;
inline constexpr timespec long_ago{};

inline bool is_valid(const timespec* time) {
  return time != nullptr && time->tv_nsec >= 0 && time->tv_nsec < nanoseconds_a_second;
}

inline timespec later(const timespec& start, sim::Time length) {
  const long fraction = start.tv_nsec + length % sim::second / sim::nanosecond;
  return {start.tv_sec + length / sim::second + fraction / nanoseconds_a_second,
          fraction % nanoseconds_a_second};
}

// Until its process joins the run, a thread waits as long in real time.
int wait_really(clockid_t clock, const timespec& deadline, auto wait) {
  timespec now{};
  TUTTI_REAL(clock_gettime)(clock, &now);
  const timespec end = later(now, time_until(clock, deadline));
  const int error = wait(&end);
  if (error == ETIMEDOUT) reach_deadline(clock, deadline);
  return error;
}

// `wait` takes a deadline on the real clock of the same name, and gives an error number.
int wait_until(clockid_t clock, const timespec* deadline, auto wait) {
  if (world_of_running_rank == nullptr || !is_valid(deadline)) return wait(deadline);
  if (Process::of_running_rank() != nullptr) {
    int error = 0;
    keep_trying(time_until(clock, *deadline),
                [&] { return (error = wait(&long_ago)) != ETIMEDOUT; });
    return error;
  }
  if (!Deadlines::of_process().are_kept()) return wait_really(clock, *deadline, wait);

  if (time_until(clock, *deadline) == 0) return wait(&long_ago);
  Deadlines::Entry entry(instant_of(clock, *deadline));  // NOLINT(misc-const-correctness)
  const int error = wait(entry.real_deadline());
  return error == EINTR && entry.has_expired() ? wait(&long_ago) : error;
}

}  // namespace tutti::os
