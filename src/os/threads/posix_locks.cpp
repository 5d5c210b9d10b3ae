#include "os/threads/posix_locks.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "os/real.hpp"
#include "os/threads/posix_threads.hpp"

namespace tutti::os {
namespace {

// Bits of the C library's own fields.
constexpr int type_of_mutex = 3;
constexpr int shared_mutex = 128;
constexpr unsigned shared_condition = 1;

// Another rank does not know of the threads that wait here.
Scheduler::Polling polling_if(bool is_shared) {
  return is_shared ? Scheduler::Polling::ever_slower : Scheduler::Polling::no;
}

}  // namespace

int PosixLocks::acquire(const void* place, bool is_shared, sim::Time deadline, auto attempt) {
  if (deadline != at_once)
    return scheduler_.await(place, deadline, polling_if(is_shared), attempt) ? 0 : ETIMEDOUT;
  if (attempt()) return 0;
  scheduler_.spin();
  return EBUSY;
}

int PosixLocks::wake(const void* place, int most) {
  return scheduler_.wake(place, most, scheduler_.setup().wake_up);
}

// The first thread has the id by which the C library knows it.
int PosixLocks::own_id() const {
  static const pid_t real = TUTTI_REAL(gettid)();
  return scheduler_.is_first() ? real : scheduler_.current().id();
}

int PosixLocks::take(pthread_mutex_t& mutex, sim::Time deadline) {
  auto& state = mutex.__data;
  const int type = state.__kind & type_of_mutex;
  const bool is_shared = (state.__kind & shared_mutex) != 0;
  if (state.__lock != 0 && state.__owner == own_id()) {
    if (type == PTHREAD_MUTEX_ERRORCHECK) return deadline == at_once ? EBUSY : EDEADLK;
    if (type == PTHREAD_MUTEX_RECURSIVE) return ++state.__count, 0;
  }
  if (const int error = acquire(&mutex, is_shared, deadline, [&] { return state.__lock == 0; }))
    return error;
  state.__lock = 1;
  state.__owner = own_id();
  state.__count = type == PTHREAD_MUTEX_RECURSIVE ? 1 : 0;
  ++state.__nusers;
  return 0;
}

int PosixLocks::give_up(pthread_mutex_t& mutex) {
  auto& state = mutex.__data;
  const int type = state.__kind & type_of_mutex;
  const bool checks = type == PTHREAD_MUTEX_ERRORCHECK || type == PTHREAD_MUTEX_RECURSIVE;
  if (checks && (state.__lock == 0 || state.__owner != own_id())) return EPERM;
  if (type == PTHREAD_MUTEX_RECURSIVE && --state.__count > 0) return 0;
  state.__lock = state.__owner = 0;
  --state.__nusers;
  wake(&mutex, 1);
  return 0;
}

int PosixLocks::lock(pthread_mutex_t& mutex, sim::Time deadline) {
  const Step step(scheduler_, site_);
  return take(mutex, deadline);
}

int PosixLocks::unlock(pthread_mutex_t& mutex) {
  const Step step(scheduler_, site_);
  return give_up(mutex);
}

int PosixLocks::wait(pthread_cond_t& condition, pthread_mutex_t& mutex, sim::Time deadline) {
  const Step step(scheduler_, site_);
  if (PosixThreads::of_rank().is_cancelled()) return 0;
  if (const int error = give_up(mutex)) return error;
  const bool is_shared = (condition.__data.__wrefs & shared_condition) != 0;
  const Scheduler::Waking waking = scheduler_.wait_on(&condition, deadline, polling_if(is_shared));
  take(mutex, sim::never);
  return waking == Scheduler::Waking::at_deadline ? ETIMEDOUT : 0;
}

int PosixLocks::signal(pthread_cond_t& condition, int most) {
  const Step step(scheduler_, site_);
  wake(&condition, most);
  return 0;
}

int PosixLocks::lock(pthread_rwlock_t& lock, bool to_write, sim::Time deadline) {
  const Step step(scheduler_, site_);
  const auto attempt =
      to_write ? TUTTI_REAL(pthread_rwlock_trywrlock) : TUTTI_REAL(pthread_rwlock_tryrdlock);
  return acquire(&lock, lock.__data.__shared != 0, deadline, [&] { return attempt(&lock) == 0; });
}

int PosixLocks::unlock(pthread_rwlock_t& lock) {
  const Step step(scheduler_, site_);
  wake(&lock, Threading::everyone);
  return TUTTI_REAL(pthread_rwlock_unlock)(&lock);
}

// It does not tell whether it is shared.
int PosixLocks::lock(pthread_spinlock_t& lock, sim::Time deadline) {
  const Step step(scheduler_, site_);
  return acquire(const_cast<int*>(&lock), true, deadline,
                 [&] { return TUTTI_REAL(pthread_spin_trylock)(&lock) == 0; });
}

int PosixLocks::unlock(pthread_spinlock_t& lock) {
  const Step step(scheduler_, site_);
  scheduler_.wake(const_cast<int*>(&lock), 1, scheduler_.setup().line_transfer);
  return TUTTI_REAL(pthread_spin_unlock)(&lock);
}

int PosixLocks::wait(sem_t& semaphore, sim::Time deadline) {
  const Step step(scheduler_, site_);
  return acquire(&semaphore, is_shared(semaphore), deadline, [&] {
    return (deadline != at_once && PosixThreads::of_rank().is_cancelled()) ||
           TUTTI_REAL(sem_trywait)(&semaphore) == 0;
  });
}

int PosixLocks::post(sem_t& semaphore) {
  const Step step(scheduler_, site_);
  wake(&semaphore, Threading::everyone);
  return TUTTI_REAL(sem_post)(&semaphore) == 0 ? 0 : errno;
}

// The C library keeps the number of threads after two counts. The last to come lets the others go.
int PosixLocks::wait(pthread_barrier_t& barrier) {
  const Step step(scheduler_, site_);
  int threads = 0;
  std::memcpy(&threads, barrier.__size + 2 * sizeof(unsigned), sizeof threads);
  if (scheduler_.waiters_on(&barrier) + 1 == threads) {
    wake(&barrier, Threading::everyone);
    return PTHREAD_BARRIER_SERIAL_THREAD;
  }
  while (scheduler_.wait_on(&barrier, sim::never, Scheduler::Polling::no) !=
         Scheduler::Waking::woken) {
  }
  return 0;
}

int PosixLocks::wait_at_futex(const int& word, int expected, bool is_shared, sim::Time deadline) {
  const Step step(scheduler_, site_);
  if (word != expected) return EAGAIN;
  Scheduler::Waking waking = Scheduler::Waking::to_look;
  while (waking == Scheduler::Waking::to_look && word == expected)
    waking = scheduler_.wait_on(&word, deadline, polling_if(is_shared));
  return waking == Scheduler::Waking::at_deadline ? ETIMEDOUT : 0;
}

int PosixLocks::wake_at_futex(const int& word, int most) {
  const Step step(scheduler_, site_);
  return wake(&word, most);
}

void PosixLocks::yield() {
  const Step step(scheduler_, site_);
  scheduler_.spin();
}

}  // namespace tutti::os
