// Two pipelined binary trees, with half of the data each. The leaves of one binary tree send
// nothing. Here they are the inner nodes of a second tree, so each rank sends two halves and
// receives two.
// ≈ (h+S)(α + nβ/S). Sanders, Speck and Träff, 2009.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule double_binary_tree_bcast(Peers peers, Buffer data, Named<Count, "segment"> segment) {
  const std::array<Tree, 2> trees = rooted_double_binary_trees(peers);
  const Blocks halves = data.split(2);
  return together(broadcast_down(trees[0], halves[0], {segment, Pace::at_once}),
                  broadcast_down(trees[1], halves[1], {segment, Pace::at_once}));
}

}  // namespace

void add_bcast_double_binary_tree(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "double_binary_tree",
      .run = double_binary_tree_bcast,
      .idea = "One half flows down each of two complementary binary trees.",
      .cost = "≈ (h+S)(α + nβ/S)",
      .reference = paper::two_trees,
      .parameters = {parameter::segment(64 << 10)},
  });
}

}  // namespace tutti::coll
