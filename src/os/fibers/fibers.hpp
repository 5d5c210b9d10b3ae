#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "os/crash.hpp"
#include "os/fibers/away.hpp"
#include "os/fibers/modules/statics.hpp"
#include "os/fibers/stacks.hpp"
#include "os/fibers/switch.hpp"
#include "os/fibers/thread_locals.hpp"
#include "os/program.hpp"
#include "os/world.hpp"

namespace tutti::os {

class Process;
class Threading;

// Runs the program's `main` once for each rank, each as if it had the process to itself. Their
// turns are all in this thread. There is one at a time.
class Fibers {
 public:
  struct Options {
    int ranks = 1;
    std::size_t stack_size = 8 << 20;
    bool tag_output = false;
    bool is_forced = false;    // the user has asked for fibers
    bool is_debugged = false;  // a debugger knows nothing of a module's copies
    int workers = 1;
    bool insists_on_workers = false;
  };

  // No call may throw.
  class Listener : public World {
   public:
    // The running rank sleeps until another rouses it.
    virtual void stand_by() = 0;
    virtual void rouse(int rank) = 0;

    // The running rank's cores, and its threads. It asks for those once.
    virtual int cores() = 0;
    virtual Threading& start_threads() = 0;

    // In the rank, which has left main or called exit, and whose destructors have run.
    virtual void rank_ended(int rank, int status) = 0;

    // Called on a signal stack, once the ranks' output is flushed; it ends the process. The rank is
    // `no_rank` if none was running.
    virtual void crashed(int rank, const Crash& crash, bool stack_overflow) = 0;
  };

  // Throws InputError if memory will not suffice.
  Fibers(const Program& program, Options options, Listener& world);
  Fibers(const Fibers&) = delete;
  Fibers& operator=(const Fibers&) = delete;
  ~Fibers();

  // From the scheduler: runs the rank until it yields or ends. The first call starts it. Throws
  // InputError if memory runs out.
  //
  // Inline, because the scheduler must not return from a function between two ranks: then the
  // processor predicts the next rank's returns from the calls of the last.
  void resume(int rank) { leave(switch_to(enter(rank), this)); }

  // The rank will be resumed soon.
  void prefetch(int rank) const {
    stacks_.prefetch(rank);
    statics_.prefetch(rank);
  }

  Listener& listener() { return world_; }

  // Null if there is one worker. If more were wanted, the second says why.
  Away* away() { return away_.get(); }
  std::string_view obstacle_to_workers() const { return obstacle_to_workers_; }

  // It may cease to hold when a library is loaded.
  bool may_go_away() const;

  // From the running rank.
  void yield();

  // `no_rank` in the scheduler.
  int running() const { return running_; }

  // Where a rank's byte is, until the next `resume` or `yield`. The rest of its array lies around
  // it as usual. Any address of a rank that is not running must go through here, even that of one
  // of Tutti's own local variables.
  std::byte* locate(int rank, std::uint64_t address) const {
    return Stacks::in_zone(address) ? stacks_.locate(rank, address)
                                    : statics_.locate(rank, address);
  }

  const Statics& statics() const { return statics_; }

  // From the running rank, which has loaded them. Throws InputError.
  void add_modules(Statics::Modules modules, bool may_copy, std::span<const Range> loose = {});

  // Of the running rank's first thread.
  std::uint64_t first_thread_pointer() const {
    return thread_locals_.empty() ? own_thread_pointer_ : thread_locals_[running_]->pointer();
  }

  // Ends the run because of what the running rank does: "sets a timer".
  [[noreturn]] void refuse(std::string_view what);

  // Writes out all that the ranks have printed, unfinished lines too, and gives the standard
  // streams, the clocks and exit back to Tutti. Call it, from anywhere, before the summary or an
  // early end: no rank may run after it.
  void flush_output();

  // From the running rank, once its exit handlers have run.
  [[noreturn]] void end_rank(int status);

 private:
  friend class Away;

  std::string_view prepare_for_workers();
  void* enter(int rank);
  void leave(Transfer back);
  void start(int rank);
  void report(const Crash& crash);

  Listener& world_;
  std::unique_ptr<Away> away_;
  std::string_view obstacle_to_workers_;
  std::unique_ptr<Process> process_;
  bool may_copy_;
  Statics statics_;
  std::uint64_t own_thread_pointer_ = thread_pointer();
  std::vector<std::unique_ptr<ThreadLocals>> thread_locals_;  // by rank; none if they are swapped
  Stacks stacks_;
  CrashHandler crash_handler_;
  void* scheduler_ = nullptr;
  int running_ = no_rank;
};

}  // namespace tutti::os
