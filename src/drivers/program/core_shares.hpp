#pragma once

#include <cstdint>
#include <vector>

#include "observe/summary.hpp"
#include "scenario/scenario.hpp"

namespace tutti::drivers {

// If not, ranks lie on one core after another as under a real launcher, and start one thread each.
bool shares_out_cores(const scenario::Options& options);

// The cores that each rank has for its threads.
class CoreShares {
 public:
  explicit CoreShares(const scenario::Scenario& scenario) : scenario_(scenario) {}

  // An even share of its host's, and at least one. A spawned rank has one.
  int cores(int rank);

  // The threads of an OpenMP team, unless the program or OMP_NUM_THREADS says otherwise.
  int default_team(int rank) { return shares_out_cores(scenario_.options) ? cores(rank) : 1; }

  // The rank has used OpenMP or threads, and has had so many at once.
  void note_threads(int rank, int threads);
  const observe::ThreadUse& use() const { return use_; }

 private:
  const scenario::Scenario& scenario_;
  std::vector<std::uint32_t> ranks_by_host_;  // empty until it is needed
  observe::ThreadUse use_;
};

}  // namespace tutti::drivers
