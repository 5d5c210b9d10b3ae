#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <vector>

#include "machine/topologies/common/links.hpp"
#include "machine/topology.hpp"

// The topologies that XML and the built-in cluster have too. Their routes are SMPI's, its oddities
// included.
namespace tutti::machine {

using Counts = std::vector<std::uint32_t>;

inline double product_of(const Counts& factors) {
  return std::accumulate(factors.begin(), factors.end(), 1.0, std::multiplies<>());
}

// How many cables a TOML platform allows a node of a fat tree.
inline constexpr std::uint64_t most_node_cables = 64;

struct FatTreeLevel {
  std::uint32_t children;  // of each switch of this level
  std::uint32_t parents;   // of each node of the level below
  std::uint32_t cables;    // between a child and each of its parents
};

struct DragonflyShape {
  std::uint32_t groups;
  std::uint32_t chassis;  // in a group
  std::uint32_t routers;  // in a chassis
  std::uint32_t hosts;    // on a router
  // Parallel cables between two groups, two chassis of a group, and two routers of a chassis.
  std::uint32_t group_cables;
  std::uint32_t chassis_cables;
  std::uint32_t router_cables;
};

// Every number in a shape is from 1 to max_hosts, and so is the count of hosts that it makes.
std::unique_ptr<Topology> make_crossbar(HostId hosts, const std::optional<LinkSpec>& backbone,
                                        const Wiring& wiring, LinkNumbering& numbering);
std::unique_ptr<Topology> make_torus(const std::vector<std::uint32_t>& shape, const Wiring& wiring,
                                     LinkNumbering& numbering);
std::unique_ptr<Topology> make_fat_tree(const std::vector<FatTreeLevel>& shape,
                                        const Wiring& wiring, LinkNumbering& numbering);
std::unique_ptr<Topology> make_dragonfly(const DragonflyShape& shape, const Wiring& wiring,
                                         LinkNumbering& numbering);

}  // namespace tutti::machine
