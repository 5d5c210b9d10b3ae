// Each of a node's c ranks takes charge of one c-th of the vector, and reduces it with its
// counterparts on the other nodes. All ranks drive the network, not only the leaders.

#include "coll/algorithms/allreduce/family.hpp"
#include "coll/shapes/levels.hpp"

namespace tutti::coll {
namespace {

Schedule multi_lane_allreduce(Peers peers, Buffer data, Context context, Named<Part, "inter"> inter,
                              Named<Part, "intra"> intra, Named<Part, "allgather"> allgather) {
  const Partition& nodes = context.layout().nodes();
  const Peers node = levels_of(peers.from(peers.with_rank(0)), nodes).node;
  const Blocks slices = data.split(node.size());
  co_yield reduce_scatter_in_place(intra, node, slices);
  co_yield inter(lane_of(peers, nodes), slices[node.me()]);
  co_yield allgather(node, slices);
}

}  // namespace

void add_allreduce_multi_lane(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "multi_lane",
      .run = multi_lane_allreduce,
      .idea = "Each rank of a node reduces one slice of the vector with its counterparts on other "
              "nodes.",
      .cost = "the sum of the levels",
      .parameters = {parameter::part("inter", "rabenseifner", "among the ranks of a lane"),
                     parameter::part("intra", Collective::reduce_scatter, "circulant",
                                     "in a node, first"),
                     parameter::part("allgather", Collective::allgatherv, "circulant",
                                     "in a node, last")},
      .restrictions = {needs::commutative, needs::equal_nodes},
  });
}

}  // namespace tutti::coll
