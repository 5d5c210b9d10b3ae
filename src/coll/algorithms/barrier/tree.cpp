// A reduction and a broadcast of nothing, on one k-nomial tree.
// 2q_kα.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule tree_barrier(Peers peers, Named<int, "k"> k) {
  const Tree tree = knomial_tree(peers, k);
  co_yield reduce_up(tree, Buffer{}, Buffer{}, {.window = k - 1});
  co_yield broadcast_down(tree, Buffer{}, {.pace = Pace::at_once});
}

}  // namespace

void add_barrier_tree(Registry& registry) {
  registry.add({
      .collectives = {Collective::barrier},
      .name = "tree",
      .run = tree_barrier,
      .idea = "Arrivals are reported up a k-nomial tree, and the release comes down it.",
      .cost = "2q_kα",
      .parameters = {parameter::radix(2)},
  });
}

}  // namespace tutti::coll
