// Ending a rank, and the handlers that run then.

#include "os/interposers/exit.hpp"

#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <utility>

#include "os/fibers/process.hpp"
#include "os/real.hpp"
#include "os/threads/scheduler.hpp"

namespace tutti::os {
namespace {

using ExitFunction = void (*)(void*, int);

void exit_if_rank(int status, Process::Exit how) {
  if (Process* const process = Process::of_running_rank()) process->exit(status, how);
  if (Process* const process = Process::of_forked_rank()) process->exit(status, how);
}

// Null unless the handler is the program's. A shared library's objects outlive the rank.
ExitHandlers* handlers_for(const void* module) {
  Process* process = Process::of_running_rank();
  if (process == nullptr) process = Process::of_forked_rank();
  if (process == nullptr) return nullptr;
  const bool own = module == nullptr || process->executable().holds(module);
  return own ? &process->state().get<ExitHandlers>() : nullptr;
}

bool catching_hidden_exits = false;

}  // namespace

void catch_hidden_exits() {
  catching_hidden_exits = true;
  const auto intercept = [](int status, void* /*argument*/) {
    if (Process::of_running_rank() == nullptr) return;
    catch_hidden_exits();
    exit_if_rank(status, Process::Exit::normal);
  };
  TUTTI_REAL(on_exit)(intercept, nullptr);
}

}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER void exit(int status) noexcept {
  exit_if_rank(status, Process::Exit::normal);
  TUTTI_REAL(exit)(status);
  __builtin_unreachable();
}

TUTTI_INTERPOSER void quick_exit(int status) noexcept {
  exit_if_rank(status, Process::Exit::quick);
  TUTTI_REAL(quick_exit)(status);
  __builtin_unreachable();
}

TUTTI_INTERPOSER void _exit(int status) {
  exit_if_rank(status, Process::Exit::immediate);
  TUTTI_REAL(_exit)(status);
  __builtin_unreachable();
}

TUTTI_INTERPOSER void _Exit(int status) noexcept {
  _exit(status);
}

// The C library too passes the status to every kind of handler; most ignore it.
TUTTI_INTERPOSER int __cxa_atexit(void (*function)(void*), void* argument, void* module) noexcept {
  if (ExitHandlers* const handlers = handlers_for(module)) {
    const auto untyped = reinterpret_cast<void (*)()>(function);
    handlers->normal.push_back({reinterpret_cast<ExitFunction>(untyped), argument, module});
    return 0;
  }
  const int result = TUTTI_REAL(__cxa_atexit)(function, argument, module);
  if (catching_hidden_exits) catch_hidden_exits();  // it must come before the new handler
  return result;
}

TUTTI_INTERPOSER int __cxa_thread_atexit_impl(ExitFunction function, void* argument, void* module) {
  if (const Scheduler* const threads = Scheduler::of_running_rank();
      threads && !threads->is_first()) {
    threads->current().values.add_destructor(function, argument);
    return 0;
  }
  ExitHandlers* const handlers = handlers_for(module);
  if (handlers == nullptr) return TUTTI_REAL(__cxa_thread_atexit_impl)(function, argument, module);
  handlers->thread_locals.push_back({function, argument});
  return 0;
}

TUTTI_INTERPOSER int __cxa_at_quick_exit(ExitFunction function, void* module) {
  ExitHandlers* const handlers = handlers_for(module);
  if (handlers == nullptr) return TUTTI_REAL(__cxa_at_quick_exit)(function, module);
  handlers->quick.push_back({function, nullptr});
  return 0;
}

TUTTI_INTERPOSER int on_exit(void (*function)(int, void*), void* argument) noexcept {
  ExitHandlers* const handlers = rank_part<ExitHandlers>();
  if (handlers == nullptr) return TUTTI_REAL(on_exit)(function, argument);
  using Call = std::pair<decltype(function), void*>;
  const auto forward = [](void* stored, int status) {
    const Call call = *std::unique_ptr<Call>(static_cast<Call*>(stored));
    call.first(status, call.second);
  };
  handlers->normal.push_back({forward, std::make_unique<Call>(function, argument).release()});
  return 0;
}
