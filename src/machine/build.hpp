#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "machine/machine.hpp"

namespace tutti::machine {

// What settings say of how a platform is built.
struct BuildOptions {
  // The link from a host to itself, in the zones that declare none.
  double loopback_bandwidth = 10e9;
  double loopback_latency = 0;
  std::vector<std::string> profile_folders;
};

// What the user should know of an input that was accepted.
struct Remarks {
  std::set<std::string> without_effect;  // the names of what does not bear on a prediction
  std::vector<std::string> warnings;
  std::set<std::string> profile_files;  // that were read with it
};

// The built-in cluster, with this many hosts. Its description leaves out those that are kept for
// spawned ranks. Throws InputError beyond max_hosts.
std::unique_ptr<Machine> default_cluster(HostId used, HostId spare = 0);

}  // namespace tutti::machine
