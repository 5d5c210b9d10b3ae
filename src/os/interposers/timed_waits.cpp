// A deadline is taken from the simulated clock, and so it comes in simulated time.

#include <linux/futex.h>
#include <mqueue.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <threads.h>

#include <cerrno>
#include <optional>
#include <utility>

#include "os/date.hpp"
#include "os/fibers/process.hpp"
#include "os/interposers/clocks.hpp"
#include "os/interposers/futex.hpp"
#include "os/processes/deadlines.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

constexpr long nanoseconds_a_second = 1'000'000'000;
constexpr timespec long_ago{};

bool is_valid(const timespec* time) {
  return time != nullptr && time->tv_nsec >= 0 && time->tv_nsec < nanoseconds_a_second;
}

timespec later(const timespec& start, sim::Time length) {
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

// The same for a call that gives -1 and sets errno.
template <class Wait>
auto call_until(clockid_t clock, const timespec* deadline, Wait wait) {
  decltype(wait(deadline)) result = -1;
  const int error = wait_until(
      clock, deadline, [&](const timespec* end) { return (result = wait(end)) < 0 ? errno : 0; });
  if (error != 0) errno = error;
  return result;
}

// No function tells it. The C library keeps it in this bit.
clockid_t clock_of(const pthread_cond_t& condition) {
  return (condition.__data.__wrefs & 2) != 0 ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

// A timer runs in real time, so a deadline becomes a length of time. The timer does not tell its
// clock, but a simulated monotonic time is hardly ever as late as the date.
std::optional<itimerspec> as_length(const itimerspec* times) {
  if (world_of_running_rank == nullptr || times == nullptr) return std::nullopt;
  const timespec& deadline = times->it_value;
  if (!is_valid(&deadline) || (deadline.tv_sec == 0 && deadline.tv_nsec == 0)) return std::nullopt;
  const clockid_t clock = deadline.tv_sec >= start_date.tv_sec ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  return itimerspec{times->it_interval, later({}, time_until(clock, deadline) + sim::nanosecond)};
}

int as_c11_result(int error) {
  if (error == ETIMEDOUT) return thrd_timedout;
  return error == 0 ? thrd_success : thrd_error;
}

}  // namespace

long call_futex(const SystemCallArguments& arguments) {
  const auto [word, operation, expected, timeout_address, unused, bits] = arguments;
  const int command = static_cast<int>(operation) & FUTEX_CMD_MASK;
  const auto* timeout = reinterpret_cast<const timespec*>(timeout_address);
  const bool on_fiber = Process::of_running_rank() != nullptr;
  const bool waits = command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
  if (!waits || (timeout == nullptr ? !on_fiber : !is_valid(timeout)))
    return call_linux(SYS_futex, arguments);

  // Only this form takes a deadline, as opposed to a length of time.
  const long with_deadline = (operation & ~FUTEX_CMD_MASK) | FUTEX_WAIT_BITSET;
  const long wanted_bits = command == FUTEX_WAIT ? FUTEX_BITSET_MATCH_ANY : bits;
  bool has_waited = false;
  const auto wait = [&, word = word, expected = expected](const timespec* end) {
    const long result = call_linux(
        SYS_futex, {word, with_deadline, expected, reinterpret_cast<long>(end), 0, wanted_bits});
    const bool was_woken = std::exchange(has_waited, true) && result == -EAGAIN;
    return was_woken ? 0 : static_cast<int>(-result);
  };
  if (timeout == nullptr) {
    int error = 0;
    keep_trying(sim::horizon + 1, [&] { return (error = wait(&long_ago)) != ETIMEDOUT; });
    return -error;
  }

  const clockid_t clock =
      (operation & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  timespec deadline = *timeout;
  if (command == FUTEX_WAIT) {
    clock_gettime(clock, &deadline);
    deadline = later(deadline, to_time(*timeout));
  }
  return -wait_until(clock, &deadline, wait);
}

}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                            clockid_t clock, const timespec* deadline) {
  return wait_until(clock, deadline, [=](const timespec* end) {
    return TUTTI_REAL(pthread_cond_clockwait)(condition, mutex, clock, end);
  });
}

TUTTI_INTERPOSER int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                            const timespec* deadline) {
  return pthread_cond_clockwait(condition, mutex, clock_of(*condition), deadline);
}

TUTTI_INTERPOSER int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* deadline) {
  return as_c11_result(pthread_cond_timedwait(reinterpret_cast<pthread_cond_t*>(condition),
                                              reinterpret_cast<pthread_mutex_t*>(mutex), deadline));
}

TUTTI_INTERPOSER int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock,
                                             const timespec* deadline) noexcept {
  return wait_until(clock, deadline, [=](const timespec* end) {
    return TUTTI_REAL(pthread_mutex_clocklock)(mutex, clock, end);
  });
}

TUTTI_INTERPOSER int pthread_mutex_timedlock(pthread_mutex_t* mutex,
                                             const timespec* deadline) noexcept {
  return pthread_mutex_clocklock(mutex, CLOCK_REALTIME, deadline);
}

TUTTI_INTERPOSER int mtx_timedlock(mtx_t* mutex, const timespec* deadline) {
  return as_c11_result(
      pthread_mutex_timedlock(reinterpret_cast<pthread_mutex_t*>(mutex), deadline));
}

TUTTI_INTERPOSER int pthread_rwlock_clockrdlock(pthread_rwlock_t* lock, clockid_t clock,
                                                const timespec* deadline) noexcept {
  return wait_until(clock, deadline, [=](const timespec* end) {
    return TUTTI_REAL(pthread_rwlock_clockrdlock)(lock, clock, end);
  });
}

TUTTI_INTERPOSER int pthread_rwlock_clockwrlock(pthread_rwlock_t* lock, clockid_t clock,
                                                const timespec* deadline) noexcept {
  return wait_until(clock, deadline, [=](const timespec* end) {
    return TUTTI_REAL(pthread_rwlock_clockwrlock)(lock, clock, end);
  });
}

TUTTI_INTERPOSER int pthread_rwlock_timedrdlock(pthread_rwlock_t* lock,
                                                const timespec* deadline) noexcept {
  return pthread_rwlock_clockrdlock(lock, CLOCK_REALTIME, deadline);
}

TUTTI_INTERPOSER int pthread_rwlock_timedwrlock(pthread_rwlock_t* lock,
                                                const timespec* deadline) noexcept {
  return pthread_rwlock_clockwrlock(lock, CLOCK_REALTIME, deadline);
}

TUTTI_INTERPOSER int pthread_clockjoin_np(pthread_t thread, void** result, clockid_t clock,
                                          const timespec* deadline) {
  return wait_until(clock, deadline, [=](const timespec* end) {
    return TUTTI_REAL(pthread_clockjoin_np)(thread, result, clock, end);
  });
}

TUTTI_INTERPOSER int pthread_timedjoin_np(pthread_t thread, void** result,
                                          const timespec* deadline) {
  return pthread_clockjoin_np(thread, result, CLOCK_REALTIME, deadline);
}

TUTTI_INTERPOSER int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* deadline) {
  return call_until(clock, deadline, [=](const timespec* end) {
    return TUTTI_REAL(sem_clockwait)(semaphore, clock, end);
  });
}

TUTTI_INTERPOSER int sem_timedwait(sem_t* semaphore, const timespec* deadline) {
  return sem_clockwait(semaphore, CLOCK_REALTIME, deadline);
}

TUTTI_INTERPOSER ssize_t mq_timedreceive(mqd_t queue, char* message, std::size_t size,
                                         unsigned* priority, const timespec* deadline) {
  return call_until(CLOCK_REALTIME, deadline, [=](const timespec* end) {
    return TUTTI_REAL(mq_timedreceive)(queue, message, size, priority, end);
  });
}

TUTTI_INTERPOSER int mq_timedsend(mqd_t queue, const char* message, std::size_t size,
                                  unsigned priority, const timespec* deadline) {
  return call_until(CLOCK_REALTIME, deadline, [=](const timespec* end) {
    return TUTTI_REAL(mq_timedsend)(queue, message, size, priority, end);
  });
}

TUTTI_INTERPOSER int timerfd_settime(int timer, int flags, const itimerspec* times,
                                     itimerspec* old) noexcept {
  const auto length = (flags & TFD_TIMER_ABSTIME) != 0 ? as_length(times) : std::nullopt;
  return TUTTI_REAL(timerfd_settime)(timer, length ? 0 : flags, length ? &*length : times, old);
}
