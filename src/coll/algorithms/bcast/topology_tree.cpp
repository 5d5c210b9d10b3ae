// One tree that follows the network's levels. The data enter each group, switch and node once. A
// leader serves its highest level first, which has the farthest to go.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/levels.hpp"

namespace tutti::coll {
namespace {

Schedule topology_tree_bcast(Peers peers, Buffer data, Context context, Named<int, "k"> k,
                             Named<Count, "segment"> segment) {
  Tree whole{peers.me()};
  for (const Peers& level : network_levels(peers, context.layout())) {
    const Tree tree = kary_tree(level, k);
    whole.parent = tree.parent;
    whole.children.insert(whole.children.begin(), tree.children.begin(), tree.children.end());
  }
  return broadcast_down(std::move(whole), data, {segment, Pace::at_once});
}

}  // namespace

void add_bcast_topology_tree(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "topology_tree",
      .run = topology_tree_bcast,
      .idea = "Segments flow down one k-ary tree for each group, switch and node, joined at their "
              "leaders.",
      .cost = "the sum of its levels",
      .parameters = {parameter::radix(2), parameter::segment(64 << 10)},
      .restrictions = {needs::whole_communicator},
  });
}

}  // namespace tutti::coll
