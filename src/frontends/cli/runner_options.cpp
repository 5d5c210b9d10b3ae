#include "frontends/cli/runner_options.hpp"

#include <fmt/core.h>

#include "frontends/cli/options.hpp"
#include "os/memory.hpp"

namespace tutti::cli {

void add_runner_options(CLI::App& command, tools::RunnerOptions& options) {
  constexpr int most_jobs = 4096;
  const auto is_named = [](const std::string& name) { return name.empty() ? "it is empty" : ""; };
  const auto is_option = [](const std::string& word) {
    if (word.starts_with('-')) return std::string();
    return fmt::format("'{}' is no option; write it like --sbatch=--time=10", word);
  };

  options.memory = static_cast<double>(os::available_memory());
  command.add_option("--jobs", options.jobs, "Points at a time [one on each core]")
      ->type_name("N")
      ->check(number_between(1, most_jobs));
  command
      .add_option("--results", options.results,
                  fmt::format("Keeps finished points there, and reuses them [{}]",
                              options.results.empty() ? "none" : options.results))
      ->type_name("DIR")
      ->check(is_named);
  command.add_option("--rerun", options.rerun, "Runs these points again, though they are kept")
      ->type_name("")
      ->check(CLI::IsMember({"failed", "all"}));
  CLI::Option* slurm =
      command.add_flag("--slurm", options.slurm, "Runs the points as a Slurm job array");
  command.add_option("--sbatch", options.sbatch, "An option for sbatch: --sbatch=--time=10")
      ->type_name("OPTION")
      ->allow_extra_args(false)
      ->check(is_option)
      ->needs(slurm);
}

}  // namespace tutti::cli
