#include "drivers/program/processes/start.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/input_error.hpp"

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
    os::require_room_for_processes(scenario.first_ranks());
  } catch (const InputError& error) {
    if (options.obstacle_to_fibers.empty()) throw;
    throw InputError("{}. The ranks cannot share one process, because {}", error.what(),
                     options.obstacle_to_fibers);
  }
  return scenario.ranks();
}

}  // namespace tutti::drivers
