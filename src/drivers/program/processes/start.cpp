#include "drivers/program/processes/start.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <numeric>

#include "base/input_error.hpp"
#include "drivers/program/worker_count.hpp"
#include "os/date.hpp"
#include "os/distributed/remote_processes.hpp"
#include "os/processes/local_processes.hpp"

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

// Each worker takes a run of ranks, in the order of their nodes. Nodes stay whole if that is about
// as even, since their ranks may share memory. Spare ranks are dealt out in turn.
std::vector<int> workers_of_ranks(const scenario::Scenario& scenario, int workers) {
  const int ranks = scenario.first_ranks();
  const auto nodes = static_cast<std::int64_t>(scenario.node_count());
  const bool keeps_nodes = nodes % workers == 0 || nodes >= std::int64_t{8} * workers;
  std::vector<int> order(ranks);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int rank) { return scenario.hosts[rank]; });

  std::vector<int> result(scenario.ranks());
  std::int64_t node = 0;
  for (std::int64_t at = 0; at < ranks; ++at) {
    if (at > 0 && scenario.hosts[order[at]] != scenario.hosts[order[at - 1]]) ++node;
    result[order[at]] =
        static_cast<int>(keeps_nodes ? node * workers / nodes : at * workers / ranks);
  }
  for (int rank = ranks; rank < scenario.ranks(); ++rank)
    result[rank] = rank % workers;

  // Only the first worker has the job's input.
  const int of_first_rank = result.front();
  for (int& worker : result)
    worker = worker == of_first_rank ? 0 : worker == 0 ? of_first_rank : worker;
  return result;
}

std::unique_ptr<os::Processes> distribute(const scenario::Scenario& scenario,
                                          os::Processes::Listener& listener) {
  const scenario::Options& options = scenario.options;
  std::vector<int> workers = workers_of_ranks(scenario, options.job_size);
  std::vector<os::Opening> openings(
      options.job_size,
      {.ranks = scenario.ranks(), .cores = options.workers, .date = os::start_date});
  for (int rank = 0; rank < scenario.first_ranks(); ++rank)
    ++openings[workers[rank]].share;
  return std::make_unique<os::RemoteProcesses>(os::Link(os::File(options.job_link, "reach MPI")),
                                               std::move(workers), openings, listener);
}

}  // namespace

scenario::Options with_lasting_files(scenario::Options options) {
  make_lasting(options.platform);
  make_lasting(options.hostfile);
  make_lasting(options.selector);
  return options;
}

std::unique_ptr<os::Processes> make_processes(const scenario::Scenario& scenario,
                                              os::Processes::Listener& listener) {
  const scenario::Options& options = scenario.options;
  if (options.distributed) return distribute(scenario, listener);
  try {
    os::require_room_for_processes(scenario.first_ranks());
  } catch (const InputError& error) {
    if (options.obstacle_to_fibers.empty()) throw;
    throw InputError("{}. The ranks cannot share one process, because {}", error.what(),
                     options.obstacle_to_fibers);
  }
  return std::make_unique<os::LocalProcesses>(scenario.ranks(), workers_for(scenario), listener);
}

}  // namespace tutti::drivers
