// Half the vector goes up and down each of two binary trees. The inner ranks of one are leaves of
// the other, so every rank sends and receives at full speed.
// about 2(h+S)(α + n(β+γ)/S), for S segments and depth h. Sanders, Speck and Träff, 2009.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule up_and_down(Tree tree, Buffer half, Count segment) {
  const Flow flow{.segment = segment, .pace = Pace::at_once};
  co_yield reduce_up(tree, half, half, flow);
  co_yield broadcast_down(tree, half, flow);
}

Schedule double_binary_tree_allreduce(Peers peers, Buffer data, Named<Count, "segment"> segment) {
  const std::array<Tree, 2> trees = double_binary_trees(peers);
  const Blocks halves = data.split(2);
  return together(up_and_down(trees[0], halves[0], segment),
                  up_and_down(trees[1], halves[1], segment));
}

}  // namespace

void add_allreduce_double_binary_tree(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "double_binary_tree",
      .run = double_binary_tree_allreduce,
      .idea = "Half the vector goes up and down each of two complementary trees.",
      .cost = "about 2(h+S)(α + n(β+γ)/S), for S segments and depth h",
      .reference = paper::two_trees,
      .parameters = {parameter::segment(64 * 1024)},
  });
}

}  // namespace tutti::coll
