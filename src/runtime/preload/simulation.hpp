#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "host/memory.hpp"
#include "observe/progress.hpp"
#include "runtime/cluster.hpp"
#include "runtime/preload/inspector.hpp"
#include "runtime/preload/watchdog.hpp"
#include "runtime/recording.hpp"
#include "runtime/report.hpp"
#include "runtime/verdict.hpp"
#include "support/code/code_map.hpp"
#include "trace/write/recorder.hpp"

namespace tutti::runtime {

// What a run has one of, however its ranks run: the kernel, and all that watches it and ends it. A
// subclass runs the ranks.
class Simulation {
 public:
  // Both end the process.
  [[noreturn]] void run();
  [[noreturn]] void conclude(const Verdict& verdict);

 protected:
  // `memory` is not used before `run`. Throws InputError.
  Simulation(RunOptions options, kernel::Memory& memory);
  ~Simulation() = default;

  // Returns when there is no next turn.
  virtual void take_turns() = 0;

  // No rank runs after this, and all that they have printed is written.
  virtual void stop_ranks() = 0;

  virtual std::vector<observe::CollectiveUse> collectives() const = 0;

  // Those that wait outside MPI, in order, and whether one may come back whatever the others do.
  virtual std::vector<kernel::Rank> blocked_ranks() const = 0;
  virtual bool awaits_real_world() const { return false; }

  std::optional<kernel::Turn> next_turn(sim::Time until = sim::never) {
    if (referee_.all_ended()) return std::nullopt;
    attend_to_real_world();
    return kernel_.next_turn(std::min(limit_, until));
  }

  // The run does not go past this instant.
  sim::Time limit() const { return limit_; }

  void attend_to_real_world() {
    if (Watchdog::stop_signal() != 0 || watchdog_.tick()) look_around();
  }

  // `within_mpi`: after MPI_Init and before MPI_Finalize.
  void record_end(kernel::Rank rank, int status, bool within_mpi, kernel::Address exit_call);

  // Safe in a signal handler. Gives the exit status.
  int report_crash_of(kernel::Rank rank, int signal, bool stack_overflow);

  const RunOptions& options() const { return options_; }
  const Cluster& cluster() const { return cluster_; }
  const Referee& referee() const { return referee_; }
  const observe::Glossary& glossary() { return referee_.glossary(); }
  kernel::Kernel& kernel() { return kernel_; }
  Inspector& inspector() { return inspector_; }
  CodeMap& code() { return code_; }

 private:
  void look_around();
  Verdict with_blocked_ranks(Verdict verdict) const;
  Verdict publish_trace(Verdict verdict);

  const Cluster cluster_;
  const RunOptions options_;
  CodeMap code_;
  const Report report_;
  network::Network network_ = cluster_.new_network();
  kernel::Kernel kernel_;
  std::optional<trace::Recorder> recorder_;
  Recording recording_;
  Referee referee_;
  Inspector inspector_;
  observe::Progress progress_;
  host::MemoryGauge memory_gauge_;
  Watchdog watchdog_;
  sim::Time limit_;
};

}  // namespace tutti::runtime
