#include "os/threads/posix_threads.hpp"

#include <setjmp.h>

#include <cerrno>
#include <cstdlib>
#include <new>

#include "os/fibers/process.hpp"
#include "os/real.hpp"
#include "os/threads/own_values.hpp"

// C++ programs do not see the two functions behind C's pthread_cleanup_push.
extern "C" void __pthread_register_cancel(__pthread_unwind_buf_t*);
extern "C" void __pthread_unregister_cancel(__pthread_unwind_buf_t*);

namespace tutti::os {
namespace {

// The C library's pthread_exit unwinds the stack, and then jumps to the outermost clean-up.
[[gnu::noinline]] void call_until_exit(void* (*body)(void*), void* argument, void*& result) {
  __pthread_unwind_buf_t clean_up;
  // The buffer has no room for a mask of signals, which is not saved.
  auto* volatile const place = reinterpret_cast<__jmp_buf_tag*>(clean_up.__cancel_jmp_buf);
  if (__sigsetjmp(place, 0) == 0) {
    __pthread_register_cancel(&clean_up);
    result = body(argument);
  }
  __pthread_unregister_cancel(&clean_up);
}

}  // namespace

PosixThreads& PosixThreads::of_rank() {
  return *rank_part<PosixThreads>();
}

int PosixThreads::create(pthread_t& id, const pthread_attr_t* attributes, void* (*body)(void*),
                         void* argument) {
  for (const pthread_t ended : std::exchange(ended_, {}))
    records_.erase(ended);

  std::size_t stack_size = scheduler_.setup().stack_size;
  int detach_state = PTHREAD_CREATE_JOINABLE;
  if (attributes != nullptr) {
    pthread_attr_getstacksize(attributes, &stack_size);
    pthread_attr_getdetachstate(attributes, &detach_state);
  }
  try {
    std::unique_ptr<Threading::Handle> thread = scheduler_.new_thread(stack_size);
    id = static_cast<Scheduler::Thread&>(*thread).pointer();
    Record& record = records_[id];
    record = {std::move(thread), body, argument, nullptr, detach_state == PTHREAD_CREATE_DETACHED};
    scheduler_.start(*record.thread, live, &record, scheduler_.setup().wake_up);
  } catch (const std::bad_alloc&) {
    return EAGAIN;
  }
  ++running_;
  return 0;
}

void PosixThreads::live(void* record) {
  PosixThreads& threads = of_rank();
  Record& self = *static_cast<Record*>(record);
  threads.scheduler_.end_step();
  pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, nullptr);
  call_until_exit(self.body, self.argument, self.result);
  self.is_cancelled = false;
  OwnValues::of_running_thread().destroy();
  threads.scheduler_.begin_step(nullptr);
  threads.end(self);
}

void PosixThreads::end(Record& record) {
  record.has_ended = true;
  if (record.is_detached) ended_.push_back(pthread_self());
  scheduler_.wake(&record, Threading::everyone, scheduler_.setup().wake_up);
  if (--running_ == 0) scheduler_.wake(&running_, 1, scheduler_.setup().wake_up);
}

int PosixThreads::join(pthread_t id, void** result, sim::Time deadline) {
  if (id == pthread_self()) return EDEADLK;
  const auto found = records_.find(id);
  if (found == records_.end()) return ESRCH;
  const Record& record = found->second;
  if (record.is_detached) return EINVAL;
  scheduler_.await(&record, deadline, Scheduler::Polling::no,
                   [&] { return record.has_ended || is_cancelled(); });
  if (!record.has_ended) return ETIMEDOUT;
  if (result != nullptr) *result = record.result;
  records_.erase(found);
  return 0;
}

int PosixThreads::detach(pthread_t id) {
  const auto found = records_.find(id);
  if (found == records_.end()) return 0;  // nobody would have joined it
  if (std::exchange(found->second.is_detached, true)) return EINVAL;
  if (found->second.has_ended) records_.erase(found);
  return 0;
}

int PosixThreads::cancel(pthread_t id) {
  const auto found = records_.find(id);
  if (found == records_.end()) return ESRCH;
  found->second.is_cancelled = true;
  scheduler_.interrupt(static_cast<Scheduler::Thread&>(*found->second.thread));
  return 0;
}

// When the first thread exits, its process lives until the last has.
void PosixThreads::exit(void* result) {
  if (Record* const self = own()) {
    self->result = result;
    self->is_cancelled = false;
    TUTTI_REAL(pthread_exit)(result);
  }
  {
    const Step step(scheduler_, nullptr);
    scheduler_.await(&running_, sim::never, Scheduler::Polling::no, [&] { return running_ == 0; });
  }
  Process::of_running_rank()->exit(0, Process::Exit::normal);
}

bool PosixThreads::is_cancelled() {
  const Record* const self = own();
  if (self == nullptr || !self->is_cancelled) return false;
  int state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  pthread_setcancelstate(state, nullptr);
  return state == PTHREAD_CANCEL_ENABLE;
}

const Scheduler::Thread* PosixThreads::find(pthread_t id) const {
  const auto found = records_.find(id);
  if (found == records_.end()) return nullptr;
  return static_cast<const Scheduler::Thread*>(found->second.thread.get());
}

PosixThreads::Record* PosixThreads::own() {
  const auto found = records_.find(thread_pointer());
  return found == records_.end() ? nullptr : &found->second;
}

void act_on_cancellation() {
  const Scheduler* const scheduler = Scheduler::of_running_rank();
  if (scheduler == nullptr || scheduler->is_first()) return;
  if (PosixThreads::of_rank().is_cancelled()) PosixThreads::of_rank().exit(PTHREAD_CANCELED);
}

}  // namespace tutti::os
