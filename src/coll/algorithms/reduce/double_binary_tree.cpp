// Two pipelined binary trees, with half of the vector each. Each rank combines in one tree and is a
// leaf of the other, so it receives two halves and sends two.
// ≈ (h+S)(α + nδ/S). Sanders, Speck and Träff, 2009.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule double_binary_tree_reduce(Peers peers, Buffer input, Buffer output,
                                   Named<Count, "segment"> segment) {
  const std::array<Tree, 2> trees = rooted_double_binary_trees(peers);
  const Blocks own = input.split(2);
  const Blocks totals = output.split(2);
  return together(reduce_up(trees[0], own[0], totals[0], {segment, Pace::at_once}),
                  reduce_up(trees[1], own[1], totals[1], {segment, Pace::at_once}));
}

}  // namespace

void add_reduce_double_binary_tree(Registry& registry) {
  registry.add({
      .collectives = {Collective::reduce},
      .name = "double_binary_tree",
      .run = double_binary_tree_reduce,
      .idea = "One half flows up each of two complementary binary trees.",
      .cost = "≈ (h+S)(α + nδ/S)",
      .reference = paper::two_trees,
      .parameters = {parameter::segment(64 << 10)},
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
