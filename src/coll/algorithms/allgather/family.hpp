#pragma once

#include <vector>

#include "coll/algorithms/common.hpp"

namespace tutti::coll {

inline std::vector<Collective> both_allgathers() {
  return {Collective::allgather, Collective::allgatherv};
}

// The blocks of a whole communicator, node after node.
inline Shares in_node_order(const Peers& peers, const Partition& nodes, const Blocks& blocks) {
  Shares by_rank = blocks.from(peers.with_rank(0));
  if (nodes.consecutive()) return by_rank;
  std::vector<int> ranks;
  for (int node = 0; node < nodes.size(); ++node)
    ranks.insert(ranks.end(), nodes.members(node).begin(), nodes.members(node).end());
  return by_rank.reordered([ranks](int place) { return ranks[place]; });
}

}  // namespace tutti::coll
