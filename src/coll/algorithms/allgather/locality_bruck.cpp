// Bruck's algorithm among nodes, in radix c: each of a node's c ranks fetches what one other node
// holds, and the node then shares it. A rank sends only ⌈log_c N⌉ messages over the network.
// ⌈log_c N⌉ network rounds, each with an allgather in the node. Bienz, Gautam and Kharel, 2022.

#include <algorithm>

#include "coll/algorithms/allgather/family.hpp"
#include "coll/shapes/levels.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {
namespace {

Schedule locality_bruck_allgather(Peers peers, Blocks blocks, Context context) {
  const Partition& nodes = context.layout().nodes();
  const Peers node = levels_of(peers.from(peers.with_rank(0)), nodes).node;
  const Peers lane = lane_of(peers, nodes);
  const Shares in_order = in_node_order(peers, nodes, blocks);
  const int width = node.size();

  // The blocks of the nodes from `first` to `last` - 1 ahead of this one.
  const auto ahead = [&](Count first, Count last) {
    const auto length = static_cast<int>(std::min<Count>(last, lane.size()) - first);
    return length > 0 ? in_order.arc(wrap(lane.me() + first, lane.size()) * width, length * width)
                      : Pieces();
  };

  const Shares own(width, [&](int first, int last) {
    return in_order.arc(lane.me() * width + first, last - first);
  });
  co_yield allgather_by(bruck_pattern(node, own));
  for (Count held = 1; held < lane.size(); held *= width) {
    if (node.me() > 0 && node.me() * held < lane.size()) {
      const auto hop = static_cast<int>(node.me() * held);
      co_yield exchange(send(ahead(0, std::min<Count>(held, lane.size() - hop)), lane.behind(hop)),
                        receive(ahead(hop, hop + held), lane.ahead(hop)));
    }
    const Shares fetched(
        width, [&](int first, int last) { return ahead(std::max(first, 1) * held, last * held); });
    co_yield allgather_by(bruck_pattern(node, fetched));
  }
}

}  // namespace

void add_allgather_locality_bruck(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "locality_bruck",
      .run = locality_bruck_allgather,
      .idea = "Each rank of a node fetches what one other node holds, and the node shares it.",
      .cost = "⌈log_c N⌉ network rounds, each with an allgather in the node",
      .reference = "Bienz, Gautam and Kharel, A Locality-Aware Bruck Allgather, arXiv:2206.03564",
      .restrictions = {needs::equal_nodes, needs::shared_nodes},
      .fallback = "bruck",
  });
}

}  // namespace tutti::coll
