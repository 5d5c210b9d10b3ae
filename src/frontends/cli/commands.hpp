#pragma once

// Each function adds one subcommand, with a callback that carries it out. A callback throws
// InputError for bad input, and CLI::RuntimeError(status) for any other status than 0.

#include <CLI/CLI.hpp>

#include "frontends/cli/options.hpp"

namespace tutti::cli {

void add_run_command(CLI::App& tutti);
void add_replay_command(CLI::App& tutti);
void add_record_command(CLI::App& tutti);
void add_algorithms_command(CLI::App& tutti);
void add_bench_command(CLI::App& tutti);
void add_calibrate_command(CLI::App& tutti);
void add_deploy_command(CLI::App& tutti);
void add_platform_command(CLI::App& tutti);
void add_schedule_command(CLI::App& tutti);
void add_sweep_command(CLI::App& tutti);
void add_synthesize_command(CLI::App& tutti);
void add_task_command(CLI::App& tutti);
void add_trace_command(CLI::App& tutti);
void add_tune_command(CLI::App& tutti);
void add_verify_command(CLI::App& tutti);

// Gives all the commands so far their help, and adds `describe`, from which the manual is made.
void add_manual(CLI::App& tutti);

// Answers a shell that asks how the words after "tutti" can go on. Gives the exit status.
int complete(const CLI::App& tutti, const std::vector<std::string>& words);

// The message for a word that looks like an option of `command`, but is none.
std::string unknown_option(const CLI::App& command, const std::string& word);

}  // namespace tutti::cli
