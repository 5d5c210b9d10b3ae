#pragma once

#include <optional>
#include <span>
#include <vector>

#include "machine/machine.hpp"
#include "observe/profile/profile.hpp"

namespace tutti::pages {

// The part of a platform that a run has touched.
struct NetworkGraph {
  struct Node {
    machine::Junction junction = 0;
    std::optional<machine::LinkId> link;  // if it stands for one whose ends are not known
  };

  // Its ends are equal for a link that lies within a node.
  struct Edge {
    std::size_t from = 0;
    std::size_t to = 0;
    std::optional<machine::LinkId> link;  // none if it only ties a route together
    double load = 0;
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

// `hosts` has the host of each rank.
NetworkGraph graph_of(const machine::Machine& platform, std::span<const machine::HostId> hosts,
                      const observe::Profile& profile);

}  // namespace tutti::pages
