#pragma once

#include <optional>

#include "base/output.hpp"
#include "exec/executor.hpp"
#include "kernel/kernel.hpp"
#include "report/page/run_page.hpp"
#include "report/recording.hpp"
#include "report/verdict.hpp"
#include "scenario/scenario.hpp"

namespace tutti::report {

// Who has taken part in a program's run.
struct Cast {
  int ranks = 0;  // spawned ones too
  observe::ThreadUse threads;
  int workers = 1;
  std::vector<observe::KernelUse> kernels;
};

// Tells the user how a run ended.
class Report {
 public:
  // Throws InputError if a file that was asked for cannot be written.
  explicit Report(const scenario::Scenario& scenario);

  // Gives the exit status. The recording must be concluded.
  int deliver(const Verdict& verdict, const kernel::Kernel& kernel,
              std::vector<observe::CollectiveUse> collectives, const Recording& recording,
              const trace::Recorded& trace = {}, const Cast& cast = {}) const;

 private:
  const scenario::Scenario& scenario_;
  std::optional<OutputFile> json_;
  std::optional<RunPage> page_;
};

observe::CollectiveUse describe(const exec::Usage& usage);

// Safe in a signal handler, whatever the state of the heap. Gives the exit status.
int report_crash(kernel::Rank rank, int signal, bool stack_overflow, std::uint64_t stack_size);

// Gives the exit status.
int report_refusal(std::string_view reason);

}  // namespace tutti::report
