// A binomial tree. Messages double on the way up, so the root's port carries each block once, in
// only q messages.
// qα + fnβ. Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule binomial_tree_gather(Peers peers, Buffer input, Blocks output) {
  return gather_to_top(binomial_tree(peers), input, output, Pace::in_turn);
}

}  // namespace

void add_gather_binomial(Registry& registry) {
  registry.add({
      .collectives = {Collective::gather},
      .name = "binomial",
      .run = binomial_tree_gather,
      .idea = "Each edge of a binomial tree carries the blocks of its subtree up as one message.",
      .cost = "qα + fnβ",
      .reference = paper::mpich,
  });
}

}  // namespace tutti::coll
