// The locks and conditions of simulated threads. Those with a deadline are in timed_waits.cpp.

#include <pthread.h>
#include <semaphore.h>

#include "os/interposers/simulated_threads.hpp"
#include "os/real.hpp"
#include "os/threads/posix_threads.hpp"

using namespace tutti;
using namespace tutti::os;

TUTTI_INTERPOSER int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->lock(*mutex, sim::never);
  return TUTTI_REAL(pthread_mutex_lock)(mutex);
}

TUTTI_INTERPOSER int pthread_mutex_trylock(pthread_mutex_t* mutex) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->lock(*mutex, PosixLocks::at_once);
  return TUTTI_REAL(pthread_mutex_trylock)(mutex);
}

TUTTI_INTERPOSER int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->unlock(*mutex);
  return TUTTI_REAL(pthread_mutex_unlock)(mutex);
}

TUTTI_INTERPOSER int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  auto locks = TUTTI_LOCKS;
  if (!locks) return TUTTI_REAL_VERSION(pthread_cond_wait, "GLIBC_2.3.2")(condition, mutex);
  const int error = locks->wait(*condition, *mutex, sim::never);
  act_on_cancellation();
  return error;
}

TUTTI_INTERPOSER int pthread_cond_signal(pthread_cond_t* condition) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->signal(*condition, 1);
  return TUTTI_REAL_VERSION(pthread_cond_signal, "GLIBC_2.3.2")(condition);
}

TUTTI_INTERPOSER int pthread_cond_broadcast(pthread_cond_t* condition) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->signal(*condition, Threading::everyone);
  return TUTTI_REAL_VERSION(pthread_cond_broadcast, "GLIBC_2.3.2")(condition);
}

TUTTI_INTERPOSER int pthread_rwlock_rdlock(pthread_rwlock_t* lock) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->lock(*lock, false, sim::never);
  return TUTTI_REAL(pthread_rwlock_rdlock)(lock);
}

TUTTI_INTERPOSER int pthread_rwlock_wrlock(pthread_rwlock_t* lock) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->lock(*lock, true, sim::never);
  return TUTTI_REAL(pthread_rwlock_wrlock)(lock);
}

TUTTI_INTERPOSER int pthread_rwlock_tryrdlock(pthread_rwlock_t* lock) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->lock(*lock, false, PosixLocks::at_once);
  return TUTTI_REAL(pthread_rwlock_tryrdlock)(lock);
}

TUTTI_INTERPOSER int pthread_rwlock_trywrlock(pthread_rwlock_t* lock) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->lock(*lock, true, PosixLocks::at_once);
  return TUTTI_REAL(pthread_rwlock_trywrlock)(lock);
}

TUTTI_INTERPOSER int pthread_rwlock_unlock(pthread_rwlock_t* lock) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->unlock(*lock);
  return TUTTI_REAL(pthread_rwlock_unlock)(lock);
}

TUTTI_INTERPOSER int pthread_spin_trylock(pthread_spinlock_t* lock) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->lock(*lock, PosixLocks::at_once);
  return TUTTI_REAL(pthread_spin_trylock)(lock);
}

TUTTI_INTERPOSER int pthread_spin_unlock(pthread_spinlock_t* lock) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->unlock(*lock);
  return TUTTI_REAL(pthread_spin_unlock)(lock);
}

TUTTI_INTERPOSER int sem_trywait(sem_t* semaphore) noexcept {
  auto locks = TUTTI_LOCKS;
  if (!locks) return TUTTI_REAL(sem_trywait)(semaphore);
  return minus_one_if(locks->wait(*semaphore, PosixLocks::at_once) == 0 ? 0 : EAGAIN);
}

// The C library marks a call in progress with the lowest bit, and would wait for real. One that
// ends with an exception wakes nobody.
TUTTI_INTERPOSER int pthread_once(pthread_once_t* once, void (*function)()) {
  constexpr int in_progress = 1;
  constexpr int done = 2;
  if (__atomic_load_n(once, __ATOMIC_ACQUIRE) == done) return 0;
  if (Scheduler* const threads = Scheduler::of_running_rank();
      threads && *once % 2 == in_progress) {
    const Step step(*threads, __builtin_return_address(0));
    threads->await(once, sim::never, Scheduler::Polling::ever_slower,
                   [=] { return *once % 2 != in_progress; });
  }
  const int error = TUTTI_REAL(pthread_once)(once, function);
  if (Scheduler* const threads = Scheduler::of_running_rank(); threads && threads->waiters_on(once))
    TUTTI_LOCKS->wake_at_futex(*once, Threading::everyone);
  return error;
}
