#include "cli/debug_options.hpp"

#include <algorithm>
#include <cmath>

#include "cli/shared_options.hpp"
#include "cli/time_option.hpp"
#include "kernel/kernel.hpp"

namespace tutti::cli {

void add_debug_options(CLI::App& command, runtime::RunOptions& options) {
  command.add_flag("--strict", options.cluster.strict,
                   "Buffers no send, and checks for buffers in use, races and leaks");
  command
      .add_option("--seed", options.cluster.seed,
                  "Varies which sender a wildcard receive meets [the first]")
      ->type_name("N")
      ->check(number_between(0, UINT32_MAX));

  runtime::DebugOptions& debug = options.debug;
  command
      .add_option("--type-mismatch", debug.type_mismatch,
                  "When ranks disagree about types, or a collective's counts [error]")
      ->type_name("")
      ->check(CLI::IsMember({"error", "warning", "ignore"}));
  add_time_option(command, "--poll-limit",
                  "Real time of nothing but failed polls that ends the run, or 0 [3s]",
                  [&debug](double seconds) { debug.poll_limit = seconds; });
  add_time_option(command, "--spin-limit",
                  "Real time outside MPI after which a rank is reported, or 0 [10s]",
                  [&debug](double seconds) {
                    debug.spin_limit = static_cast<int>(std::min(std::ceil(seconds), 1e9));
                  });
  command
      .add_option("--debug-rank", debug.debug_rank, "Stops this rank in MPI_Init, for a debugger")
      ->type_name("RANK")
      ->check(number_between(0, kernel::max_ranks - 1));
}

}  // namespace tutti::cli
