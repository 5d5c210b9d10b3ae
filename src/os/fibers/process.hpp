#pragma once

#include <unistd.h>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "os/fibers/cpp_hooks.hpp"
#include "os/fibers/modules/executable.hpp"
#include "os/fibers/rank_state.hpp"
#include "os/fibers/streams.hpp"
#include "os/fibers/thread_state.hpp"
#include "os/program.hpp"
#include "os/workers/whereabouts.hpp"
#include "os/world.hpp"

namespace tutti::os {

class Fibers;

// Functions to call when a rank ends, the latest first.
struct ExitHandlers {
  struct Handler {
    void (*function)(void*, int status);
    void* argument;
    const void* module = nullptr;
  };

  std::vector<Handler> thread_locals;
  std::vector<Handler> normal;
  std::vector<Handler> quick;
  std::size_t from_libraries = 0;  // the first normal ones wait for their library's destructors
};

// Makes the one process look like the running rank's own, apart from its stack and variables.
class Process {
 public:
  enum class Exit { normal, quick, immediate };

  Process(const Program& program, int ranks, bool is_forced, Fibers& fibers, World& world);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Null unless a rank is running. This is how the replaced library functions find their state.
  static Process* of_running_rank() { return running_; }

  // The same, but also in the child of a rank's fork.
  static Process* of_run() { return of_run_; }
  static Process* of_forked_rank() { return is_forked_ ? of_run_ : nullptr; }

  void enter(int rank) {
    current_ = &ranks_[rank];
    running_ = this;
    world_of_running_rank = &world_;
    streams_.enter(rank, current_->state);
    current_->state.enter();
  }

  void leave() {
    if (running_ == nullptr) return;
    streams_.leave();
    running_ = nullptr;
    world_of_running_rank = nullptr;
    current_->state.leave();
  }

  // The running rank's life, from its constructors on.
  [[noreturn]] void run();
  [[noreturn]] void exit(int status, Exit how);

  // Runs what a module has given to atexit.
  void run_handlers_of(const void* module);

  // Frees what a rank that has ended still holds.
  void forget(int rank) { ranks_[rank] = {}; }

  // Gives the process back to Tutti, with all output written.
  void finish();

  // What getpid gives.
  pid_t id() const { return id_of(static_cast<int>(current_ - ranks_.data())); }
  static pid_t id_of(int rank);
  static bool may_be_id(pid_t id) { return id >= least_id || id == id_of(0); }

  // As it is for a rank that has not changed it.
  char** first_environment() const { return first_environment_; }

  Fibers& fibers() { return fibers_; }
  Executable& executable() { return executable_; }
  int argument_count() const { return argc_; }
  char** arguments() const { return current_->arguments.get(); }
  Streams& streams() { return streams_; }
  ThreadState& thread_state() { return thread_state_; }
  RankState& state() { return current_->state; }

  std::size_t bytes_per_rank() const;

 private:
  static char** own_environment();

  struct Rank {
    RankState state;
    std::unique_ptr<char*[]> arguments;
    bool destructed = false;
  };

  static constexpr pid_t least_id = (1 << 22) + 1;

  char** copy_arguments();

  static inline Process* running_ = nullptr;
  static inline Process* of_run_ = nullptr;
  static inline bool is_forked_ = false;

  Fibers& fibers_;
  World& world_;
  int argc_;
  std::string arguments_;  // each ends with a zero
  char** first_environment_ = own_environment();
  Executable executable_;
  std::vector<CppHook> hooks_ = cpp_hooks_of(executable_);
  Streams streams_;
  ThreadState thread_state_;
  std::vector<Rank> ranks_;
  Rank* current_ = nullptr;
};

// The running rank's part of this type, or null if no rank is running.
template <class T>
T* rank_part() {
  if (is_away()) return &tutti_whereabouts.state->get<T>();
  Process* const process = Process::of_running_rank();
  return process == nullptr ? nullptr : &process->state().get<T>();
}

// The same or, outside the ranks, one for the process.
template <class T>
T& callers_own() {
  if (T* const own = rank_part<T>()) return *own;
  static T shared{};
  return shared;
}

}  // namespace tutti::os
