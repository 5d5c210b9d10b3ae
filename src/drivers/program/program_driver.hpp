#pragma once

#include <optional>
#include <vector>

#include "base/code/code_map.hpp"
#include "drivers/program/call_checker.hpp"
#include "drivers/program/core_shares.hpp"
#include "drivers/program/watchdog.hpp"
#include "engine/engine.hpp"
#include "observe/progress.hpp"
#include "observe/traces/replayable/write/recorder.hpp"
#include "os/memory.hpp"
#include "report/recording.hpp"
#include "report/report.hpp"
#include "report/verdict.hpp"
#include "scenario/scenario.hpp"

namespace tutti::drivers {

// Plays the ranks with a real program. It has what every such run needs: the engine, and all that
// watches the run and ends it. A subclass runs the ranks as fibers or as processes.
class ProgramDriver : public engine::Driver {
 public:
  // Both end the process, which is the program's own.
  [[noreturn]] void run();
  [[noreturn]] void conclude(const report::Verdict& verdict);

 protected:
  // The scenario must outlive it, and `memory` is not used before `run`. Throws InputError.
  ProgramDriver(const scenario::Scenario& scenario, kernel::Memory& memory);

  // Starts the ranks, and runs the engine.
  virtual void take_turns() = 0;

  // No rank runs after this, and all that they have printed is written.
  virtual void stop_ranks() = 0;

  virtual std::vector<observe::CollectiveUse> collectives() const = 0;

  virtual int workers() const { return 1; }
  virtual int started_ranks() const { return scenario_.ranks(); }

  // Those that wait outside MPI, in order, and whether one may come back whatever the others do.
  virtual std::vector<kernel::Rank> blocked_ranks() const = 0;
  virtual bool awaits_real_world() const { return false; }

  bool is_done() final {
    if (exit_tracker_.all_ended()) return true;
    attend_to_real_world();
    return false;
  }

  void attend_to_real_world() {
    if (Watchdog::stop_signal() != 0 || watchdog_.tick()) look_around();
  }

  void record_start(kernel::Rank spare) { exit_tracker_.rank_spawned(spare); }

  // `within_mpi`: after MPI_Init and before MPI_Finalize.
  void record_end(kernel::Rank rank, int status, bool within_mpi, kernel::Address exit_call);

  // Safe in a signal handler. Gives the exit status.
  int report_crash_of(kernel::Rank rank, int signal, bool stack_overflow);

  const scenario::Options& options() const { return scenario_.options; }
  const scenario::Scenario& scenario() const { return scenario_; }
  const report::ExitTracker& exit_tracker() const { return exit_tracker_; }
  const observe::Glossary& glossary() { return exit_tracker_.glossary(); }
  engine::Engine& engine() { return engine_; }
  kernel::Kernel& kernel() { return engine_.kernel(); }
  CallChecker& call_checker() { return call_checker_; }
  CoreShares& shares() { return shares_; }
  CodeMap& code() { return code_; }

 private:
  void look_around();
  report::Verdict with_other_waits(report::Verdict verdict);
  report::Verdict publish_trace(report::Verdict verdict);

  const scenario::Scenario& scenario_;
  CoreShares shares_{scenario_};
  CodeMap code_;
  const report::Report report_;
  engine::Engine engine_;
  std::optional<trace::Recorder> recorder_;
  report::Recording recording_;
  report::ExitTracker exit_tracker_;
  CallChecker call_checker_;
  observe::Progress progress_;
  os::MemoryGauge memory_gauge_;
  Watchdog watchdog_;
};

}  // namespace tutti::drivers
