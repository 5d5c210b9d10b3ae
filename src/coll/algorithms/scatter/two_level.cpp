// Among the nodes, then inside them, so that one message enters each node.
// The sum of its levels. Luo et al., 2020.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/levels.hpp"

namespace tutti::coll {
namespace {

// The root first lines the blocks up node by node.
Schedule two_level_scatter(Peers peers, Blocks input, Buffer output, Context context,
                           Named<Part, "inter"> inter, Named<Part, "intra"> intra,
                           Named<Part, "uneven"> uneven) {
  const Partition& nodes = context.layout().nodes();
  const Levels levels = levels_of(peers, nodes);
  if (!levels.leaders) {
    co_yield intra(levels.node, Blocks{}, output);
    co_return;
  }
  Blocks by_node;
  if (peers.me() == 0) {
    const Buffer row = co_yield scratch(input.count());
    co_yield copy(node_by_node(peers, nodes, input), row);
    by_node = leaders_blocks(peers, nodes, row, output.count);
  }
  const Part among_leaders = nodes.equal() ? Part(inter) : Part(uneven);
  const Buffer ours = co_yield scratch(levels.node.size() * output.count);
  co_yield among_leaders(*levels.leaders, by_node, ours);
  co_yield intra(levels.node, ours.split(levels.node.size()), output);
}

}  // namespace

void add_scatter_two_level(Registry& registry) {
  registry.add({
      .collectives = {Collective::scatter},
      .name = "two_level",
      .run = two_level_scatter,
      .idea = "The root scatters to one leader of each node, and the leaders inside their nodes.",
      .cost = "the sum of its levels",
      .reference = paper::han,
      .parameters = {parameter::part("inter", "binomial", "the scatter among the leaders"),
                     parameter::part("intra", "linear", "the scatter inside a node"),
                     parameter::part("uneven", Collective::scatterv, "linear",
                                     "the scatter among the leaders of unequal nodes")},
      .restrictions = {needs::whole_communicator},
  });
}

}  // namespace tutti::coll
