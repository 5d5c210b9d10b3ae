// Each node's leader gathers its ranks' buffers, the leaders swap all that passes between their
// nodes in one message a pair, and each scatters what it got.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/levels.hpp"

namespace tutti::coll {
namespace {

// `table` has a row of blocks for each rank of this node, and a column for each rank of all. This
// lists it node by node, with the columns of a node read across or down.
Pieces by_remote_node(const Peers& peers, const Partition& nodes, Blocks table, bool across) {
  const int rows = table.size();
  Pieces list;
  for (int node = 0; node < nodes.size(); ++node) {
    const int columns = nodes.size_of(node);
    for (int cell = 0; cell < rows * columns; ++cell) {
      const int row = across ? cell / columns : cell % rows;
      const int column = across ? cell % columns : cell / rows;
      list += table[row].split(peers.size())[peers.with_rank(nodes.members(node)[column])];
    }
  }
  return list;
}

Schedule two_level_alltoall(Peers peers, Blocks input, Blocks output, Context context,
                            Named<Part, "inter"> inter, Named<Part, "intra"> intra,
                            Named<Part, "scatter"> scatter) {
  const Partition& nodes = context.layout().nodes();
  const Levels levels = levels_of(peers.from(peers.with_rank(0)), nodes);
  if (!levels.leaders) {
    co_yield intra(levels.node, input.whole(), Blocks());
    co_yield scatter(levels.node, Blocks(), output.whole());
    co_return;
  }
  const int local = levels.node.size();
  const Buffer first = co_yield scratch(local * input.count());
  const Buffer second = co_yield scratch(first.count);
  const auto to_node = [&](int node) { return local * nodes.size_of(node) * input[0].count; };

  co_yield intra(levels.node, input.whole(), first.split(local));
  co_yield copy(by_remote_node(peers, nodes, first.split(local), true), second);
  co_yield inter(*levels.leaders, side_by_side(second, nodes.size(), to_node),
                 side_by_side(first, nodes.size(), to_node));
  co_yield copy(first, by_remote_node(peers, nodes, second.split(local), false));
  co_yield scatter(levels.node, second.split(local), output.whole());
}

}  // namespace

void add_alltoall_two_level(Registry& registry) {
  registry.add({
      .collectives = {Collective::alltoall},
      .name = "two_level",
      .run = two_level_alltoall,
      .idea = "Node leaders gather, exchange one message for each pair of nodes, and scatter.",
      .cost = "the sum of the levels",
      .parameters = {parameter::part("inter", Collective::alltoallv, "linear", "among the leaders"),
                     parameter::part("intra", Collective::gather, "linear", "to a node's leader"),
                     parameter::part("scatter", Collective::scatter, "linear",
                                     "from a node's leader")},
      .restrictions = {needs::whole_communicator},
  });
}

}  // namespace tutti::coll
