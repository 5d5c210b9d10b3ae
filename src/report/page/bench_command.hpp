#pragma once

#include <string>

#include "coll/chooser.hpp"
#include "observe/profile/profile.hpp"
#include "scenario/scenario.hpp"

namespace tutti::report {

// A `tutti bench` that times such calls on their own hosts and cores: first by the algorithm that
// ran, with its parameters, and then by every other. Empty if the hosts cannot be named on a
// command line.
std::string bench_command(const observe::CollectiveProfile& calls, std::span<const int> members,
                          const scenario::Scenario& scenario, const coll::Library& library);

}  // namespace tutti::report
