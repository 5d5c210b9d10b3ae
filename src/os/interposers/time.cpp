// Clocks and sleeping follow simulated time.

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <threads.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>

#include "os/date.hpp"
#include "os/fibers/process.hpp"
#include "os/interposers/clocks.hpp"
#include "os/processes/threads.hpp"
#include "os/real.hpp"
#include "os/threads/posix_threads.hpp"
#include "os/world.hpp"

namespace tutti::os {
namespace {

// A rank's CPU time is all the rest, since MPI libraries spin while they wait.
struct TimeAsleep {
  sim::Time total = 0;
};

// What the thread has spent on waits that timed out before its process joined the run.
thread_local sim::Time timed_out = 0;

TimeAsleep& time_asleep() {
  static thread_local TimeAsleep of_thread;
  TimeAsleep* const of_fiber = rank_part<TimeAsleep>();
  return of_fiber != nullptr ? *of_fiber : of_thread;
}

bool is_cpu_clock(clockid_t clock) {
  return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID || clock < 0;
}

timespec start_of(clockid_t clock) {
  const bool calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE ||
                        clock == CLOCK_REALTIME_ALARM || clock == CLOCK_TAI;
  return calendar ? start_date : timespec{};
}

sim::Time simulated(clockid_t clock) {
  const sim::Time now = world_of_running_rank->read_clock();
  return is_cpu_clock(clock) ? now - time_asleep().total : now + timed_out;
}

timespec simulated_timespec(clockid_t clock) {
  const timespec start = start_of(clock);
  const sim::Time now = simulated(clock) + start.tv_nsec * sim::nanosecond;
  return {start.tv_sec + now / sim::second, now % sim::second / sim::nanosecond};
}

timeval simulated_timeval(clockid_t clock) {
  const timespec now = simulated_timespec(clock);
  return {now.tv_sec, now.tv_nsec / 1000};
}

// What the clock's `simulated` gives at that moment.
sim::Time since_start(clockid_t clock, const timespec& moment) {
  const timespec start = start_of(clock);
  return to_time(
      {std::max<std::time_t>(moment.tv_sec, -1) - start.tv_sec, moment.tv_nsec - start.tv_nsec});
}

// Unlike a sleep in the simulation, it can be cancelled, and lets the rank's others run ahead.
bool sleep_in_further_thread(sim::Time duration) {
  Scheduler* const threads = Scheduler::of_running_rank();
  if (threads == nullptr || !PosixThreads::of_rank().has_current()) return false;
  {
    const Step step(*threads, nullptr);
    threads->await(&duration, threads->clock() + duration, Scheduler::Polling::no,
                   [] { return PosixThreads::of_rank().is_cancelled(); });
  }
  act_on_cancellation();
  return true;
}

bool is_real() {
  return world_of_running_rank == nullptr;
}

}  // namespace

sim::Time to_time(const timespec& length) {
  constexpr std::time_t most = sim::horizon / sim::second + 2;
  return std::clamp<std::time_t>(length.tv_sec, -2, most) * sim::second +
         length.tv_nsec * sim::nanosecond;
}

sim::Time instant_of(clockid_t clock, const timespec& deadline) {
  return since_start(clock, deadline) - timed_out;
}

sim::Time time_until(clockid_t clock, const timespec& deadline) {
  return std::max<sim::Time>(since_start(clock, deadline) - simulated(clock), 0);
}

void sleep_for(sim::Time duration) {
  duration = std::clamp<sim::Time>(duration, 0, sim::horizon + 1);
  if (sleep_in_further_thread(duration)) return;
  time_asleep().total += duration;
  world_of_running_rank->sleep(duration);
}

void reach_deadline(clockid_t clock, const timespec& deadline) {
  timed_out += time_until(clock, deadline);
}

bool has_one_thread() {
  return Process::of_running_rank() != nullptr || Threads::of_process().alone();
}

void catch_up_with_computation() {
  if (!is_real() && has_one_thread()) world_of_running_rank->sleep(0);
}

}  // namespace tutti::os

using namespace tutti;
using namespace tutti::os;

TUTTI_INTERPOSER int clock_gettime(clockid_t clock, timespec* now) noexcept {
  if (is_real()) return TUTTI_REAL(clock_gettime)(clock, now);
  *now = simulated_timespec(clock);
  return 0;
}

TUTTI_INTERPOSER int timespec_get(timespec* now, int base) noexcept {
  if (is_real() || base != TIME_UTC) return TUTTI_REAL(timespec_get)(now, base);
  *now = simulated_timespec(CLOCK_REALTIME);
  return base;
}

TUTTI_INTERPOSER int gettimeofday(timeval* now, void* zone) noexcept {
  if (is_real()) return TUTTI_REAL(gettimeofday)(now, zone);
  if (zone != nullptr) *static_cast<struct timezone*>(zone) = {};
  *now = simulated_timeval(CLOCK_REALTIME);
  return 0;
}

TUTTI_INTERPOSER std::time_t time(std::time_t* result) noexcept {
  if (is_real()) return TUTTI_REAL(time)(result);
  const std::time_t now = simulated_timespec(CLOCK_REALTIME).tv_sec;
  if (result != nullptr) *result = now;
  return now;
}

TUTTI_INTERPOSER int ftime(timeb* result) {
  timeval now{};
  gettimeofday(&now, nullptr);
  *result = {.time = now.tv_sec, .millitm = static_cast<unsigned short>(now.tv_usec / 1000)};
  return 0;
}

TUTTI_INTERPOSER std::clock_t clock() noexcept {
  if (is_real()) return TUTTI_REAL(clock)();
  return simulated(CLOCK_PROCESS_CPUTIME_ID) / (sim::second / CLOCKS_PER_SEC);
}

TUTTI_INTERPOSER std::clock_t times(tms* used) noexcept {
  if (is_real()) return TUTTI_REAL(times)(used);
  const sim::Time tick = sim::second / sysconf(_SC_CLK_TCK);
  if (used != nullptr) *used = {.tms_utime = simulated(CLOCK_PROCESS_CPUTIME_ID) / tick};
  return simulated(CLOCK_MONOTONIC) / tick;
}

TUTTI_INTERPOSER int getrusage(int who, rusage* used) noexcept {
  const int result = TUTTI_REAL(getrusage)(who, used);
  if (is_real() || result != 0 || who == RUSAGE_CHILDREN) return result;
  used->ru_utime = simulated_timeval(CLOCK_PROCESS_CPUTIME_ID);
  used->ru_stime = {};
  return 0;
}

TUTTI_INTERPOSER unsigned sleep(unsigned seconds) {
  if (is_real()) return TUTTI_REAL(sleep)(seconds);
  sleep_for(to_time({.tv_sec = seconds}));
  return 0;
}

TUTTI_INTERPOSER int usleep(useconds_t microseconds) {
  if (is_real()) return TUTTI_REAL(usleep)(microseconds);
  sleep_for(microseconds * sim::microsecond);
  return 0;
}

TUTTI_INTERPOSER int clock_nanosleep(clockid_t clock, int flags, const timespec* wanted,
                                     timespec* left) {
  if (is_real()) return TUTTI_REAL(clock_nanosleep)(clock, flags, wanted, left);
  if (wanted->tv_sec < 0 || wanted->tv_nsec < 0 || wanted->tv_nsec >= 1'000'000'000) return EINVAL;
  sleep_for((flags & TIMER_ABSTIME) == 0 ? to_time(*wanted) : time_until(clock, *wanted));
  return 0;
}

TUTTI_INTERPOSER int nanosleep(const timespec* wanted, timespec* left) {
  const int error = clock_nanosleep(CLOCK_REALTIME, 0, wanted, left);
  if (error == 0) return 0;
  errno = error;
  return -1;
}

TUTTI_INTERPOSER int thrd_sleep(const timespec* wanted, timespec* left) {
  if (is_real()) return TUTTI_REAL(thrd_sleep)(wanted, left);
  return nanosleep(wanted, left) == 0 ? 0 : -2;
}
