#include "os/fibers/away.hpp"

#include <unwind.h>

#include "base/code/loaded_code.hpp"
#include "os/fibers/fibers.hpp"
#include "os/fibers/modules/libraries.hpp"
#include "os/fibers/process.hpp"
#include "os/threads/scheduler.hpp"
#include "os/workers/gates.hpp"
#include "os/workers/whereabouts.hpp"

namespace tutti::os {
namespace {

bool may_run_away(std::uint64_t code) {
  if (original_address(code) != code) return true;
  const std::optional<LoadedCode> library = code_holding(code);
  return library && is_gated_library(library->file_name());
}

// Looks at the frames from one call up to `main`. With no call, they begin above a signal's.
struct FrameCheck {
  std::uint64_t call;
  bool has_begun = false;
  bool has_reached_main = false;

  bool goes_on(_Unwind_Context* frame) {
    int was_interrupted = 0;
    const std::uint64_t code = _Unwind_GetIPInfo(frame, &was_interrupted);
    has_begun |= call == 0 ? was_interrupted != 0 : _Unwind_GetCFA(frame) == call + sizeof call;
    if (!has_begun || may_run_away(code)) return true;
    has_reached_main = _Unwind_GetRegionStart(frame) == reinterpret_cast<std::uint64_t>(call_main);
    return false;
  }
};

FrameCheck check_frames(std::uint64_t call) {
  FrameCheck check{call};
  const auto visit = [](_Unwind_Context* frame, void* self) {
    return static_cast<FrameCheck*>(self)->goes_on(frame) ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &check);
  return check;
}

}  // namespace

void Away::note_call() {
  undo_diversion();
  tutti_whereabouts.noted_call = tutti_whereabouts.latest_call;
}

std::uint64_t Away::depth_of_call() const {
  return fibers_.stacks_.top(fibers_.running()) - address_of(tutti_whereabouts.noted_call);
}

// Unwinding takes microseconds, so a call from the same site and depth is taken to have come the
// same way.
bool Away::divert_call() {
  std::uint64_t* const noted_call = tutti_whereabouts.noted_call;
  const std::uint64_t call = address_of(noted_call);
  const std::uint64_t here = address_of(__builtin_frame_address(0));
  if (call <= here || call >= fibers_.stacks_.top(fibers_.running()) || !Stacks::in_zone(here))
    return false;

  const std::uint64_t key = original_address(*noted_call) * 0x9e37'79b9'7f4a'7c15 + depth_of_call();
  auto verdict = verdicts_.find(key);
  if (verdict == verdicts_.end()) {
    const FrameCheck check = check_frames(call);
    if (!check.has_begun) return false;
    verdict = verdicts_.emplace(key, check.has_reached_main).first;
  }
  if (verdict->second) divert_return(noted_call);
  return verdict->second;
}

bool Away::may_go_from_signal() const {
  return check_frames(0).has_reached_main;
}

// Gives the context that has taken the rank on. The flags of long double stay with the real thread.
void* Away::switch_thread(void* to) const {
  const ThreadState& thread = fibers_.process_->thread_state();
  const std::fexcept_t flags = thread.flags();
  void* const from = switch_to(to, nullptr).from;
  thread.restore_flags(flags);
  return from;
}

void Away::go() {
  Whereabouts& own = tutti_whereabouts;
  own.state = &fibers_.process_->state();
  own.threading = Scheduler::of_running_rank();
  own.is_away = own.stops_at_gates = true;
  own.worker = switch_thread(fibers_.scheduler_);
}

[[gnu::noinline]] void Away::run(int rank) {
  const std::uint64_t own = thread_pointer();
  void*& context = fibers_.stacks_.pointer(rank);
  fibers_.thread_locals_[rank]->enter();
  const Transfer back = switch_to(context, nullptr);
  set_thread_pointer(own);
  context = back.from;

  // A rank that has crashed keeps the signal stack that it is on.
  if (!Stacks::in_zone(address_of(context))) CrashHandler::give_thread_a_stack();
}

void Away::come_home() {
  Whereabouts& own = tutti_whereabouts;
  void* const scheduler = switch_thread(own.worker);
  fibers_.scheduler_ = scheduler;
  own.is_away = own.stops_at_gates = own.has_been_interrupted = false;
  listener_->came_home();
}

void come_home() {
  if (is_away()) Process::of_run()->fibers().away()->come_home();
}

}  // namespace tutti::os

[[gnu::used]] void tutti_set_out() {
  using namespace tutti::os;
  undo_diversion();
  Process::of_run()->fibers().away()->listener().sets_out();
}
