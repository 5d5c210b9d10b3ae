#include "drivers/program/processes/start.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/input_error.hpp"
#include "drivers/program/core_shares.hpp"
#include "os/world.hpp"

namespace tutti::drivers {
namespace {

void make_lasting(std::string& path) {
  std::error_code unknown;
  const bool only_ours = path.starts_with("/dev/fd/") || path == "/dev/stdin";
  if (!only_ours && !std::filesystem::is_fifo(path, unknown)) return;
  std::ifstream content(path);
  if (!content) return;
  os::File copy = os::File::in_memory(0);
  path = copy.path();
  std::ofstream(path) << content.rdbuf();
  copy.release();
}

}  // namespace

scenario::Options with_lasting_files(scenario::Options options) {
  make_lasting(options.platform);
  make_lasting(options.hostfile);
  make_lasting(options.selector);
  return options;
}

int checked_process_count(const scenario::Scenario& scenario) {
  const scenario::Options& options = scenario.options;
  try {
    os::require_room_for_processes(scenario.ranks());
  } catch (const InputError& error) {
    if (options.obstacle_to_fibers.empty()) throw;
    throw InputError("{}. The ranks cannot share one process, because {}", error.what(),
                     options.obstacle_to_fibers);
  }
  return scenario.ranks();
}

void start_ranks(const scenario::Scenario& scenario, char** command, os::Processes& processes) {
  const scenario::Options& options = scenario.options;
  CoreShares shares(scenario);
  const std::string size = std::to_string(scenario.ranks());
  for (int rank = 0; rank < scenario.ranks(); ++rank) {
    const scenario::App& app = options.apps[app_of(options, rank)];
    processes.start({
        .path = app.path,
        .arguments = {command + app.first_word, command + app.first_word + app.words},
        .variables = {{"LD_PRELOAD", options.preload},
                      {os::host_variable, scenario.host_name(rank)},
                      {os::cores_variable, std::to_string(shares.cores(rank))},
                      {"TUTTI_SIZE", size},
                      {"PMI_RANK", std::to_string(rank)},
                      {"PMI_SIZE", size}},
        .defaults = {{"OMP_NUM_THREADS", std::to_string(shares.default_team(rank))},
                     {"OMP_WAIT_POLICY", "passive"},  // or waiting would count as computing
                     {"PYTHONUNBUFFERED", "1"},       // or it would print out of turn
                     {"ASAN_OPTIONS", "verify_asan_link_order=0"}},
        .stack_size = scenario.stack_size,
    });
  }
}

}  // namespace tutti::drivers
