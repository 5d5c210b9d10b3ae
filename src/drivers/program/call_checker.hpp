#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "api/mpi/agreement/ledger.hpp"
#include "api/mpi/job.hpp"
#include "drivers/program/gpus/kernel_tally.hpp"
#include "drivers/program/gpus/nccl_calls.hpp"
#include "observe/diagnosis/poll_watch.hpp"
#include "observe/diagnosis/warnings.hpp"
#include "report/verdict.hpp"
#include "scenario/option_table.hpp"

namespace tutti::drivers {

// Hears what ranks say of their calls, on either host, and finds the mistakes that no rank can see
// by itself.
class CallChecker {
 public:
  // `end_run` does not return.
  CallChecker(const scenario::Options& options, kernel::Kernel& kernel,
              report::ExitTracker& exit_tracker,
              std::function<void(const report::Verdict&)> end_run);

  void collective_starts(kernel::Rank rank, const mpi::CollectiveCall& call) {
    ledger_.enter(rank, kernel_.last_call(rank), call);
  }

  void collective_fails(const mpi::Occasion& occasion) { disputes_[occasion].was_returned = true; }

  NcclCalls& nccl_calls() { return nccl_calls_; }
  KernelTally& kernels() { return kernels_; }

  void communicator_named(kernel::ContextId context, std::string_view name);
  void warn(kernel::Rank rank, std::string_view message);
  void warn_of(std::string_view message, std::span<const mpi::Culprit> calls);

  // Both end the run. `call` is the return address of the program's call.
  void abort(kernel::Rank rank, int code, kernel::Address call);
  void fail(std::string_view message, kernel::Address call);

  // Call about ten times a real second.
  void look_for_endless_poll();

  // A run fails after all if ranks disagreed about a collective's counts and none was told.
  report::Verdict review(const report::Verdict& verdict) const;

  // Whole lines, for the end of the run.
  std::string warnings(const report::Verdict& verdict);

 private:
  // About the counts of a collective whose errors are returned.
  struct Dispute {
    std::optional<mpi::Disagreement> disagreement;
    bool was_returned = false;
  };

  void judge(const mpi::Disagreement& disagreement);
  std::string describe(const mpi::Disagreement& disagreement, std::string_view advice) const;

  const scenario::Options& options_;
  const kernel::Kernel& kernel_;
  const report::ExitTracker& exit_tracker_;
  observe::Glossary& glossary_;
  std::function<void(const report::Verdict&)> end_run_;
  mpi::Ledger ledger_;
  NcclCalls nccl_calls_;
  KernelTally kernels_;
  observe::PollWatch poll_watch_;
  observe::Warnings warnings_;
  std::map<mpi::Occasion, Dispute> disputes_;
};

}  // namespace tutti::drivers
