// Ranks of one host may meet in shared memory. One that spins there must let the others run, and
// what a rank has computed comes before the meeting.

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

#include <cerrno>
#include <utility>

#include "os/fibers/process.hpp"
#include "os/interposers/clocks.hpp"
#include "os/interposers/simulated_threads.hpp"
#include "os/real.hpp"
#include "os/threads/posix_threads.hpp"

namespace tutti::os {
namespace {

// Calls of sched_yield between which no time has passed, and so no other rank has done anything.
class Yields {
 public:
  void count(World& world) {
    constexpr int surely_a_spin = 64;
    if (const sim::Time now = world.now(); std::exchange(last_, now) != now) {
      calls_ = 0;
      first_ = now;
    }
    if (++calls_ < surely_a_spin) return;
    world.sleep(pause_after(last_ - first_));
    last_ = world.now();
  }

 private:
  sim::Time first_ = 0;
  sim::Time last_ = 0;
  std::int64_t calls_ = 0;
};

void catch_up_if_shared(const sem_t& semaphore) {
  if (is_shared(semaphore)) catch_up_with_computation();
}

}  // namespace
}  // namespace tutti::os

using namespace tutti;
using namespace tutti::os;

TUTTI_INTERPOSER int sched_yield() noexcept {
  if (Scheduler* const threads = Scheduler::of_running_rank(); threads && !threads->is_alone()) {
    TUTTI_LOCKS->yield();
    return 0;
  }
  if (world_of_running_rank == nullptr || !has_one_thread()) return TUTTI_REAL(sched_yield)();
  callers_own<Yields>().count(*world_of_running_rank);
  return Process::of_running_rank() != nullptr ? 0 : TUTTI_REAL(sched_yield)();
}

TUTTI_INTERPOSER int pthread_spin_lock(pthread_spinlock_t* lock) noexcept {
  if (auto locks = TUTTI_LOCKS) return locks->lock(*lock, sim::never);
  if (world_of_running_rank == nullptr || !has_one_thread())
    return TUTTI_REAL(pthread_spin_lock)(lock);
  keep_trying(sim::horizon + 1, [=] { return pthread_spin_trylock(lock) == 0; });
  return 0;
}

TUTTI_INTERPOSER int pthread_barrier_wait(pthread_barrier_t* barrier) noexcept {
  if (auto locks = TUTTI_LOCKS; locks && !is_shared(*barrier)) return locks->wait(*barrier);
  catch_up_with_computation();
  return TUTTI_REAL(pthread_barrier_wait)(barrier);
}

TUTTI_INTERPOSER int sem_wait(sem_t* semaphore) {
  catch_up_if_shared(*semaphore);
  auto locks = TUTTI_LOCKS;
  if (!locks) return TUTTI_REAL(sem_wait)(semaphore);
  locks->wait(*semaphore, sim::never);
  act_on_cancellation();
  return 0;
}

TUTTI_INTERPOSER int sem_post(sem_t* semaphore) noexcept {
  catch_up_if_shared(*semaphore);
  if (auto locks = TUTTI_LOCKS) return minus_one_if(locks->post(*semaphore));
  return TUTTI_REAL(sem_post)(semaphore);
}
