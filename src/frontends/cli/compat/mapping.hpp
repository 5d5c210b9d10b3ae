#pragma once

#include <string>
#include <vector>

#include "scenario/options.hpp"

namespace tutti::cli {

// What the flags of MPICH's and Open MPI's launchers say of where ranks run within a node.
struct Mapping {
  std::string map_by;
  std::string bind_to;
  std::string cpu_list;

  // Sets `bind` and `ranks_per_host` where the options leave them open, and gives a note for each
  // part that it cannot follow. Throws InputError.
  std::vector<std::string> apply(scenario::Options& options) const;
};

}  // namespace tutti::cli
