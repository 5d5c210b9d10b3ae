// The threads of a rank on a fiber are simulated. Those of a process are real, and are followed
// from their start so that their computation can be charged.

#include "os/processes/threads.hpp"

#include <pthread.h>

#include <csignal>

#include "os/fibers/process.hpp"
#include "os/interposers/deadline_waits.hpp"
#include "os/real.hpp"
#include "os/threads/posix_threads.hpp"

namespace tutti::os {
namespace {

bool is_on_fiber() {
  return Process::of_running_rank() != nullptr;
}

// Linux knows nothing of such a thread, and would act on the whole process.
const Scheduler::Thread* simulated_thread(pthread_t id) {
  const Scheduler* const scheduler = Scheduler::of_running_rank();
  if (scheduler == nullptr) return nullptr;
  if (!scheduler->is_first() && id == pthread_self()) return &scheduler->current();
  return PosixThreads::of_rank().find(id);
}

int join_on_fiber(pthread_t id, void** result, sim::Time deadline, const void* site) {
  int error = 0;
  {
    const Step step(*tutti_threading(), site);
    error = PosixThreads::of_rank().join(id, result, deadline);
    if (error == ETIMEDOUT && deadline == 0) tutti_threading()->spin();
  }
  if (error == ETIMEDOUT) act_on_cancellation();
  return error;
}

}  // namespace
}  // namespace tutti::os

using namespace tutti;
using namespace tutti::os;

TUTTI_INTERPOSER int pthread_create(pthread_t* id, const pthread_attr_t* attributes,
                                    void* (*body)(void*), void* argument) noexcept {
  if (!is_on_fiber()) return Threads::of_process().create(id, attributes, body, argument);
  const Step step(*tutti_threading(), __builtin_return_address(0));
  return PosixThreads::of_rank().create(*id, attributes, body, argument);
}

TUTTI_INTERPOSER int pthread_join(pthread_t id, void** result) {
  if (is_on_fiber()) return join_on_fiber(id, result, sim::never, __builtin_return_address(0));
  const int error = TUTTI_REAL(pthread_join)(id, result);
  if (error == 0) Threads::of_process().joined(id);
  return error;
}

TUTTI_INTERPOSER int pthread_tryjoin_np(pthread_t id, void** result) noexcept {
  if (!is_on_fiber()) return TUTTI_REAL(pthread_tryjoin_np)(id, result);
  const int error = join_on_fiber(id, result, 0, __builtin_return_address(0));
  return error == ETIMEDOUT ? EBUSY : error;
}

TUTTI_INTERPOSER int pthread_clockjoin_np(pthread_t id, void** result, clockid_t clock,
                                          const timespec* deadline) {
  if (is_on_fiber()) {
    const sim::Time end = deadline != nullptr ? instant_of(clock, *deadline) : sim::never;
    return join_on_fiber(id, result, end, __builtin_return_address(0));
  }
  return wait_until(clock, deadline, [=](const timespec* end) {
    return TUTTI_REAL(pthread_clockjoin_np)(id, result, clock, end);
  });
}

TUTTI_INTERPOSER int pthread_timedjoin_np(pthread_t id, void** result, const timespec* deadline) {
  return pthread_clockjoin_np(id, result, CLOCK_REALTIME, deadline);
}

TUTTI_INTERPOSER int pthread_detach(pthread_t id) noexcept {
  if (!is_on_fiber()) return TUTTI_REAL(pthread_detach)(id);
  const Step step(*tutti_threading(), __builtin_return_address(0));
  return PosixThreads::of_rank().detach(id);
}

TUTTI_INTERPOSER void pthread_exit(void* result) {
  if (is_on_fiber()) PosixThreads::of_rank().exit(result);
  TUTTI_REAL(pthread_exit)(result);
  __builtin_unreachable();
}

TUTTI_INTERPOSER int pthread_cancel(pthread_t id) {
  if (!is_on_fiber()) return TUTTI_REAL(pthread_cancel)(id);
  const Step step(*tutti_threading(), __builtin_return_address(0));
  return PosixThreads::of_rank().cancel(id);
}

TUTTI_INTERPOSER void pthread_testcancel() {
  Scheduler* const scheduler = Scheduler::of_running_rank();
  if (scheduler == nullptr) return TUTTI_REAL(pthread_testcancel)();
  scheduler->begin_step(__builtin_return_address(0));
  scheduler->end_step();
  act_on_cancellation();
}

// The rank's handler runs in the thread that sends.
TUTTI_INTERPOSER int pthread_kill(pthread_t id, int signal) noexcept {
  if (!is_on_fiber()) return TUTTI_REAL(pthread_kill)(id, signal);
  return signal == 0 || raise(signal) == 0 ? 0 : EINVAL;
}

// A thread would block the signals of the whole run, by which Tutti also preempts it.
TUTTI_INTERPOSER int pthread_sigmask(int how, const sigset_t* set, sigset_t* old) noexcept {
  const Scheduler* const scheduler = Scheduler::of_running_rank();
  const bool is_further_thread = scheduler != nullptr && !scheduler->is_first();
  return TUTTI_REAL(pthread_sigmask)(how, is_further_thread ? nullptr : set, old);
}

TUTTI_INTERPOSER int pthread_setname_np(pthread_t id, const char* name) noexcept {
  return simulated_thread(id) != nullptr ? 0 : TUTTI_REAL(pthread_setname_np)(id, name);
}

TUTTI_INTERPOSER int pthread_getattr_np(pthread_t id, pthread_attr_t* attributes) noexcept {
  const Scheduler::Thread* const thread = simulated_thread(id);
  if (thread == nullptr) return TUTTI_REAL(pthread_getattr_np)(id, attributes);
  pthread_attr_init(attributes);
  const Range stack = thread->stack();
  return stack.size == 0 ? 0
                         : pthread_attr_setstack(attributes, at_address(stack.begin), stack.size);
}
