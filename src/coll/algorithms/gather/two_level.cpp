// Inside the nodes, then among them, so that one message leaves each node.
// The sum of its levels. Luo et al., 2020.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/levels.hpp"

namespace tutti::coll {
namespace {

// The root gets the blocks node by node, and then puts them in rank order.
Schedule two_level_gather(Peers peers, Buffer input, Blocks output, Context context,
                          Named<Part, "inter"> inter, Named<Part, "intra"> intra,
                          Named<Part, "uneven"> uneven) {
  const Partition& nodes = context.layout().nodes();
  const Levels levels = levels_of(peers, nodes);
  if (!levels.leaders) {
    co_yield intra(levels.node, input, Blocks{});
    co_return;
  }
  const Buffer ours = co_yield scratch(levels.node.size() * input.count);
  co_yield intra(levels.node, input, ours.split(levels.node.size()));

  const Part among_leaders = nodes.equal() ? Part(inter) : Part(uneven);
  if (peers.me() != 0) {
    co_yield among_leaders(*levels.leaders, ours, Blocks{});
    co_return;
  }
  const Buffer row = co_yield scratch(output.count());
  co_yield among_leaders(*levels.leaders, ours, leaders_blocks(peers, nodes, row, input.count));
  co_yield copy(row, node_by_node(peers, nodes, output));
}

}  // namespace

void add_gather_two_level(Registry& registry) {
  registry.add({
      .collectives = {Collective::gather},
      .name = "two_level",
      .run = two_level_gather,
      .idea = "Each node's leader gathers its blocks, and the root gathers from the leaders.",
      .cost = "the sum of its levels",
      .reference = paper::han,
      .parameters = {parameter::part("inter", "binomial", "the gather among the leaders"),
                     parameter::part("intra", "linear", "the gather inside a node"),
                     parameter::part("uneven", Collective::gatherv, "linear",
                                     "the gather among the leaders of unequal nodes")},
      .restrictions = {needs::whole_communicator},
  });
}

}  // namespace tutti::coll
