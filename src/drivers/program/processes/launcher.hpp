#pragma once

#include <span>
#include <string>
#include <vector>

#include "drivers/program/core_shares.hpp"
#include "drivers/program/processes/protocol.hpp"
#include "os/processes/processes.hpp"

namespace tutti::drivers {

// Starts the ranks' processes: the first world, and those that ranks spawn. It throws InputError.
class Launcher {
 public:
  Launcher(const scenario::Scenario& scenario, os::Processes& processes)
      : scenario_(scenario), processes_(processes) {}

  void start_first_world(char** words);

  // Takes spare ranks whose cores are free, if there are any. Gives the first.
  kernel::Rank spawn(mpi::World world, std::span<const mpi::Application> commands,
                     const std::vector<bool>& ended);

  // No rank has a higher number yet. Some below may have been passed over.
  int ranks_so_far() const { return static_cast<int>(ranks_.size()); }
  int started() const { return started_; }

  const Birth& birth_of(kernel::Rank rank) const { return ranks_[rank].birth; }
  const std::string& program_of(kernel::Rank rank) const { return ranks_[rank].program; }

 private:
  struct Started {
    Birth birth;
    std::string program;
  };

  kernel::Rank first_on_free_cores(int count, const std::vector<bool>& ended) const;
  void start(const mpi::World& world, std::span<const mpi::Application> commands);
  os::Launch launch_of(kernel::Rank rank, const mpi::Application& command);

  const scenario::Scenario& scenario_;
  os::Processes& processes_;
  CoreShares shares_{scenario_};
  std::vector<Started> ranks_;
  int started_ = 0;
};

}  // namespace tutti::drivers
