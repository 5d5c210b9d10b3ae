#include "drivers/program/processes/launcher.hpp"

#include <set>
#include <utility>

#include "base/input_error.hpp"
#include "os/world.hpp"

namespace tutti::drivers {

void Launcher::start_first_world(char** words) {
  std::vector<mpi::Application> commands;
  for (const scenario::App& app : scenario_.options.apps) {
    commands.push_back({.path = app.path,
                        .arguments = {words + app.first_word, words + app.first_word + app.words},
                        .ranks = app.ranks});
  }
  // Without -n, the platform has said how many there are.
  if (commands.size() == 1) commands.front().ranks = scenario_.first_ranks();
  start({.size = scenario_.first_ranks()}, commands);
}

kernel::Rank Launcher::spawn(mpi::World world, std::span<const mpi::Application> commands,
                             const std::vector<bool>& ended) {
  if (scenario_.options.spare_ranks == 0)
    throw InputError("a run with a report or a trace, or in a sweep, cannot start more ranks");
  if (world.size > scenario_.ranks() - ranks_so_far())
    throw InputError("a run can spawn at most {} ranks in all", scenario_.options.spare_ranks);
  if (!scenario_.options.distributed)
    os::require_room_for_processes(static_cast<int>(std::ranges::count(ended, false)) + world.size);
  world.first = first_on_free_cores(world.size, ended);
  start(world, commands);
  return world.first;
}

kernel::Rank Launcher::first_on_free_cores(int count, const std::vector<bool>& ended) const {
  const auto core_of = [&](int rank) {
    return std::pair(scenario_.hosts[rank], scenario_.cores[rank]);
  };
  std::set<std::pair<machine::HostId, std::uint32_t>> busy;
  for (int rank = 0; rank < ranks_so_far(); ++rank) {
    if (!ended[rank]) busy.insert(core_of(rank));
  }
  for (int rank = ranks_so_far(), free = 0; rank < scenario_.ranks(); ++rank) {
    free = busy.contains(core_of(rank)) ? 0 : free + 1;
    if (free == count) return rank + 1 - count;
  }
  return ranks_so_far();
}

void Launcher::start(const mpi::World& world, std::span<const mpi::Application> commands) {
  ranks_.resize(world.first);
  for (int app = 0; app < std::ssize(commands); ++app) {
    for (int copy = 0; copy < commands[app].ranks; ++copy) {
      const kernel::Rank rank = ranks_so_far();
      ranks_.push_back({{world, app}, commands[app].path});
      processes_.start(launch_of(rank, commands[app]));
      ++started_;
    }
  }
}

os::Launch Launcher::launch_of(kernel::Rank rank, const mpi::Application& command) {
  const mpi::World& world = birth_of(rank).world;
  const std::string size = std::to_string(world.size);
  const std::string rank_in_world = std::to_string(rank - world.first);
  return {
      .rank = rank,
      .path = command.path,
      .arguments = command.arguments,
      .directory = command.directory,
      .variables = {{"LD_PRELOAD", scenario_.options.preload},
                    {os::host_variable, scenario_.host_name(rank)},
                    {os::cores_variable, std::to_string(shares_.cores(rank))},
                    {"KMP_AFFINITY", "disabled"},  // or LLVM's OpenMP would find the real cores
                    {"TUTTI_SIZE", size},
                    {"PMI_RANK", rank_in_world},
                    {"PMI_SIZE", size},
                    {"OMPI_COMM_WORLD_RANK", rank_in_world},
                    {"OMPI_COMM_WORLD_SIZE", size}},
      .defaults = {{"OMP_NUM_THREADS", std::to_string(shares_.default_team(rank))},
                   {"OMP_WAIT_POLICY", "passive"},  // or waiting would count as computing
                   {"PYTHONUNBUFFERED", "1"},       // or it would print out of turn
                   {"ASAN_OPTIONS", "verify_asan_link_order=0"}},
      .stack_size = scenario_.stack_size,
  };
}

}  // namespace tutti::drivers
