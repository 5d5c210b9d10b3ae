#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "machine/machine.hpp"

namespace tutti::machine {

// The host of each rank. Ranks take the entries of a list of hosts in turn, and start again from
// the first when it runs out. Without `ranks`, there is one rank for each entry.
class Placement {
 public:
  // The list is every host, in the platform's own order.
  static Placement by_default(const Machine& platform, std::optional<std::uint32_t> ranks);

  // The list is a hostfile in the spelling of SMPI, MPICH or Open MPI. Throws InputError.
  static Placement from_hostfile(const Machine& platform, const std::string& path,
                                 std::optional<std::uint32_t> ranks);

  static Placement in_turn(std::vector<HostId> list, std::uint32_t ranks);

  explicit Placement(std::vector<HostId> host_of_rank) : hosts_(std::move(host_of_rank)) {}

  std::uint32_t rank_count() const { return static_cast<std::uint32_t>(hosts_.size()); }
  HostId host_of(std::uint32_t rank) const { return hosts_[rank]; }
  const std::vector<HostId>& hosts() const { return hosts_; }  // indexed by rank

 private:
  std::vector<HostId> hosts_;
};

}  // namespace tutti::machine
