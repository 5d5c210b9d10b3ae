// A binomial tree. Messages halve on the way down, so the root's port carries each block once, in
// only q messages.
// qα + fnβ. Thakur, Rabenseifner and Gropp, 2005.

#include <algorithm>

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule binomial_tree_scatter(Peers peers, Blocks input, Buffer output,
                               Named<bool, "first"> near_first) {
  Tree tree = binomial_tree(peers);
  if (near_first) std::ranges::reverse(tree.children);
  return scatter_from_top(std::move(tree), input, output, Pace::in_turn);
}

}  // namespace

void add_scatter_binomial(Registry& registry) {
  registry.add({
      .collectives = {Collective::scatter},
      .name = "binomial",
      .run = binomial_tree_scatter,
      .idea = "Each edge of a binomial tree carries the blocks of its subtree down as one message.",
      .cost = "qα + fnβ",
      .reference = paper::mpich,
      .parameters = {parameter::choice("first", {"far", "near"},
                                       "which child a rank serves first")},
  });
}

}  // namespace tutti::coll
