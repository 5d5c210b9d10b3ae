#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace tutti::os {

inline constexpr int no_rank = -1;

// Tells the processes of a rank how many cores it has.
inline constexpr const char* cores_variable = "TUTTI_CORES";
inline std::atomic<bool> has_asked_for_cores = false;

// The simulation, as a program sees it outside MPI. These are called in the running rank, from its
// program's code, and may let others run. None may throw.
class World {
 public:
  virtual ~World() = default;

  // A program may spin on the clock, so reading it must let time pass.
  virtual sim::Time read_clock() = 0;
  virtual void sleep(sim::Time duration) = 0;

  // Unlike a reading of the clock, it takes no time and charges nothing.
  virtual sim::Time now() = 0;

  // A command that the rank has waited for since `start` has computed so long on this machine.
  virtual void charge_command(double seconds, sim::Time start) = 0;

  // The rank's host, and whether any rank's has this name.
  virtual std::string host_name() = 0;
  virtual bool has_host(std::string_view name) = 0;
};

// Set while a rank runs. At other times the C library tells the real time and the real host name.
inline World* world_of_running_rank = nullptr;

}  // namespace tutti::os
