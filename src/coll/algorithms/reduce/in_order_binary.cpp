// A pipelined binary tree for operations that do not commute. Rank order fixes the tree, whoever
// the root is: the last rank is its top.
// (h+S−1)(α + 2nδ/S) + α + nβ.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule in_order_binary_reduce(Peers peers, Root root, Buffer input, Buffer output,
                                Named<Count, "segment"> segment) {
  const int top = peers.size() - 1;
  Buffer total = output;
  if (peers.me() == top && root != top) total = co_yield scratch(input.count);
  co_yield reduce_up(postorder_binary_tree(peers), input, total, {segment, Pace::at_once});
  if (root == top) co_return;
  if (peers.me() == top) co_yield send(total, peers[root]);
  if (peers.me() == root) co_yield receive(output, peers[top]);
}

}  // namespace

void add_reduce_in_order_binary(Registry& registry) {
  registry.add({
      .collectives = {Collective::reduce},
      .name = "in_order_binary",
      .run = in_order_binary_reduce,
      .idea = "Segments flow up a binary tree whose subtrees are consecutive ranks, and its top "
              "passes the result to the root.",
      .cost = "(h+S−1)(α + 2nδ/S) + α + nβ",
      .parameters = {parameter::segment()},
  });
}

}  // namespace tutti::coll
