#pragma once

// POSIX's ways to wait, for the simulated threads of a rank. Each function is one step, and gives
// an error number. An object stays as the C library keeps it, since it may have been in use before
// the rank had threads.

#include <pthread.h>
#include <semaphore.h>

#include "os/threads/scheduler.hpp"

namespace tutti::os {

class PosixLocks {
 public:
  // As a deadline: the call is not to wait.
  static constexpr sim::Time at_once = -1;

  // `site` is where the program has called.
  PosixLocks(Scheduler& scheduler, const void* site) : scheduler_(scheduler), site_(site) {}

  int lock(pthread_mutex_t& mutex, sim::Time deadline);
  int unlock(pthread_mutex_t& mutex);

  int wait(pthread_cond_t& condition, pthread_mutex_t& mutex, sim::Time deadline);
  int signal(pthread_cond_t& condition, int most);

  int lock(pthread_rwlock_t& lock, bool to_write, sim::Time deadline);
  int unlock(pthread_rwlock_t& lock);

  int lock(pthread_spinlock_t& lock, sim::Time deadline);
  int unlock(pthread_spinlock_t& lock);

  int wait(sem_t& semaphore, sim::Time deadline);
  int post(sem_t& semaphore);

  int wait(pthread_barrier_t& barrier);

  int wait_at_futex(const int& word, int expected, bool is_shared, sim::Time deadline);
  int wake_at_futex(const int& word, int most);  // gives how many have woken

  void yield();

 private:
  int acquire(const void* place, bool is_shared, sim::Time deadline, auto attempt);
  int take(pthread_mutex_t& mutex, sim::Time deadline);
  int give_up(pthread_mutex_t& mutex);
  int own_id() const;
  int wake(const void* place, int most);

  Scheduler& scheduler_;
  const void* site_;
};

// No function tells these. The C library keeps a flag after a semaphore's value and count of
// waiters, and after three counts of a barrier.
inline bool is_shared(const sem_t& semaphore) {
  return semaphore.__size[sizeof(std::uint64_t)] != 0;
}

inline bool is_shared(const pthread_barrier_t& barrier) {
  return barrier.__size[3 * sizeof(unsigned)] != 0;
}

}  // namespace tutti::os
