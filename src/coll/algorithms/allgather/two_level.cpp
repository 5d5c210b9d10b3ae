// Each node's leader gathers its ranks' blocks, the leaders exchange them, and each broadcasts the
// whole row in its node.
// The sum of the levels. Luo et al., 2020.

#include "coll/algorithms/allgather/family.hpp"
#include "coll/shapes/levels.hpp"

namespace tutti::coll {
namespace {

Schedule two_level_allgather(Peers peers, Blocks blocks, Context context,
                             Named<Part, "inter"> inter, Named<Part, "intra"> intra,
                             Named<Part, "bcast"> bcast) {
  const Partition& nodes = context.layout().nodes();
  const Levels levels = levels_of(peers.from(peers.with_rank(0)), nodes);
  const Shares in_order = in_node_order(peers, nodes, blocks);
  const Buffer row = co_yield scratch(blocks.count());

  if (levels.leaders) {
    const int own = levels.leaders->me();
    const auto of_node = [&](int node) {
      return in_order.arc(nodes.ranks_before(node), nodes.size_of(node)).count();
    };
    const auto of_member = [&](int place) {
      return in_order[nodes.ranks_before(own) + place].count();
    };
    const Blocks by_node = side_by_side(row, nodes.size(), of_node);
    co_yield intra(levels.node, blocks[peers.me()],
                   side_by_side(by_node[own], levels.node.size(), of_member));
    co_yield inter(*levels.leaders, by_node);
  } else {
    co_yield intra(levels.node, blocks[peers.me()], Blocks());
  }
  co_yield bcast(levels.node, row);
  co_yield copy(row, in_order.all());
}

}  // namespace

void add_allgather_two_level(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "two_level",
      .run = two_level_allgather,
      .idea = "Node leaders gather, exchange among themselves, and broadcast.",
      .cost = "the sum of the levels",
      .reference = paper::han,
      .parameters = {parameter::part("inter", Collective::allgatherv, "bruck", "among the leaders"),
                     parameter::part("intra", Collective::gatherv, "linear", "to a node's leader"),
                     parameter::part("bcast", Collective::bcast, "binomial",
                                     "from a node's leader")},
      .restrictions = {needs::whole_communicator},
  });
}

}  // namespace tutti::coll
