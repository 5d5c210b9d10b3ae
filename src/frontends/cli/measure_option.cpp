#include "frontends/cli/measure_option.hpp"

#include <fmt/core.h>

namespace tutti::cli {

void add_measure_option(CLI::App& command, const std::string& what) {
  command.add_flag_callback("--measure", [&command] { command.get_option("-n")->required(false); })
      ->description(fmt::format("Under a real mpiexec or srun, also times {} on its ranks", what));
}

std::unique_ptr<tools::RealJob> join_if_measuring(const CLI::App& command) {
  if (command.count("--measure") == 0) return nullptr;
  auto job =
      std::make_unique<tools::RealJob>(fmt::format("tutti {} --measure ...", command.get_name()));
  if (job->leads()) return job;
  job->follow();
  throw CLI::RuntimeError(0);
}

}  // namespace tutti::cli
