#pragma once

#include <string>

#include "coll/chooser.hpp"
#include "observe/profile/profile.hpp"
#include "runtime/cluster.hpp"

namespace tutti::runtime {

// A `tutti bench` that times such calls on their own hosts: first by the algorithm that ran, with
// its parameters, and then by every other. Empty if the hosts cannot be named on a command line.
std::string bench_command(const observe::CollectiveProfile& calls, std::span<const int> members,
                          const Cluster& cluster, const RunOptions& options,
                          const coll::Library& library);

}  // namespace tutti::runtime
