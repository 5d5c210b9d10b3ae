// The C library's waits that have a deadline.

#include <linux/futex.h>
#include <mqueue.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>

#include <cerrno>
#include <optional>
#include <utility>

#include "os/date.hpp"
#include "os/fibers/process.hpp"
#include "os/interposers/deadline_waits.hpp"
#include "os/interposers/futex.hpp"
#include "os/interposers/simulated_threads.hpp"
#include "os/real.hpp"
#include "os/threads/posix_threads.hpp"

namespace tutti::os {
namespace {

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

clockid_t clock_of_futex(long operation) {
  return (operation & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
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

// Simulated threads of one rank meet at a futex without Linux. Nothing for any other operation.
std::optional<long> call_simulated_futex(PosixLocks locks, const SystemCallArguments& arguments) {
  const auto [address, operation, value, timeout_address, unused, bits] = arguments;
  const int command = static_cast<int>(operation) & FUTEX_CMD_MASK;
  const int& word = *reinterpret_cast<const int*>(address);
  if (command == FUTEX_WAKE) return locks.wake_at_futex(word, static_cast<int>(value));
  if (command == FUTEX_WAKE_BITSET) return locks.wake_at_futex(word, Threading::everyone);
  if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) return std::nullopt;

  sim::Time deadline = sim::never;
  if (const auto* const timeout = reinterpret_cast<const timespec*>(timeout_address)) {
    if (!is_valid(timeout)) return -EINVAL;
    timespec now{};
    if (command == FUTEX_WAIT) clock_gettime(clock_of_futex(operation), &now);
    deadline = instant_of(clock_of_futex(operation),
                          command == FUTEX_WAIT ? later(now, to_time(*timeout)) : *timeout);
  }
  const bool is_shared = (operation & FUTEX_PRIVATE_FLAG) == 0;
  return -locks.wait_at_futex(word, static_cast<int>(value), is_shared, deadline);
}

// `wait` takes an instant of the simulation.
int wait_simulated(clockid_t clock, const timespec* deadline, auto wait) {
  return is_valid(deadline) ? wait(std::max<sim::Time>(instant_of(clock, *deadline), 0)) : EINVAL;
}

}  // namespace

long call_futex(const SystemCallArguments& arguments) {
  if (const auto locks = locks_at(nullptr)) {
    if (const std::optional<long> result = call_simulated_futex(*locks, arguments)) return *result;
  }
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

  const clockid_t clock = clock_of_futex(operation);
  timespec deadline = *timeout;
  if (command == FUTEX_WAIT) {
    clock_gettime(clock, &deadline);
    deadline = later(deadline, to_time(*timeout));
  }
  return -wait_until(clock, &deadline, wait);
}

}  // namespace tutti::os

using namespace tutti;
using namespace tutti::os;

TUTTI_INTERPOSER int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                            clockid_t clock, const timespec* deadline) {
  if (auto locks = TUTTI_LOCKS) {
    const int error = wait_simulated(
        clock, deadline, [&](sim::Time end) { return locks->wait(*condition, *mutex, end); });
    act_on_cancellation();
    return error;
  }
  return wait_until(clock, deadline, [=](const timespec* end) {
    return TUTTI_REAL(pthread_cond_clockwait)(condition, mutex, clock, end);
  });
}

TUTTI_INTERPOSER int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                            const timespec* deadline) {
  return pthread_cond_clockwait(condition, mutex, clock_of(*condition), deadline);
}

TUTTI_INTERPOSER int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock,
                                             const timespec* deadline) noexcept {
  if (auto locks = TUTTI_LOCKS)
    return wait_simulated(clock, deadline, [&](sim::Time end) { return locks->lock(*mutex, end); });
  return wait_until(clock, deadline, [=](const timespec* end) {
    return TUTTI_REAL(pthread_mutex_clocklock)(mutex, clock, end);
  });
}

TUTTI_INTERPOSER int pthread_mutex_timedlock(pthread_mutex_t* mutex,
                                             const timespec* deadline) noexcept {
  return pthread_mutex_clocklock(mutex, CLOCK_REALTIME, deadline);
}

TUTTI_INTERPOSER int pthread_rwlock_clockrdlock(pthread_rwlock_t* lock, clockid_t clock,
                                                const timespec* deadline) noexcept {
  if (auto locks = TUTTI_LOCKS)
    return wait_simulated(clock, deadline,
                          [&](sim::Time end) { return locks->lock(*lock, false, end); });
  return wait_until(clock, deadline, [=](const timespec* end) {
    return TUTTI_REAL(pthread_rwlock_clockrdlock)(lock, clock, end);
  });
}

TUTTI_INTERPOSER int pthread_rwlock_clockwrlock(pthread_rwlock_t* lock, clockid_t clock,
                                                const timespec* deadline) noexcept {
  if (auto locks = TUTTI_LOCKS)
    return wait_simulated(clock, deadline,
                          [&](sim::Time end) { return locks->lock(*lock, true, end); });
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

TUTTI_INTERPOSER int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* deadline) {
  if (auto locks = TUTTI_LOCKS) {
    const int error = wait_simulated(clock, deadline,
                                     [&](sim::Time end) { return locks->wait(*semaphore, end); });
    act_on_cancellation();
    return minus_one_if(error);
  }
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
