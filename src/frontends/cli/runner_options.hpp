#pragma once

#include <CLI/CLI.hpp>

#include "tools/points/runner.hpp"

namespace tutti::cli {

// The status of a command that has printed what the other points gave.
inline constexpr int some_points_failed = 1;

// --jobs, --results, --rerun, --slurm and --sbatch.
void add_runner_options(CLI::App& command, tools::RunnerOptions& options);

}  // namespace tutti::cli
