// A binomial tree with shorter hops. A subtree lies on both sides of its top, but its blocks are
// still consecutive round the ring.
// qα + fnβ. De Sensi et al., 2025.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule bine_tree_scatter(Peers peers, Blocks input, Buffer output) {
  return scatter_from_top(bine_tree(peers), input, output, Pace::in_turn);
}

}  // namespace

void add_scatter_bine_tree(Registry& registry) {
  registry.add({
      .collectives = {Collective::scatter},
      .name = "bine_tree",
      .run = bine_tree_scatter,
      .idea = "The blocks go down a binomial tree on ranks written in base −2, whose hops are a "
              "third shorter.",
      .cost = "qα + fnβ",
      .reference = paper::bine,
  });
}

}  // namespace tutti::coll
