// The Bine broadcast reversed: the first rounds, which have the most messages, join neighbours.
// q(α + nδ). De Sensi et al., 2025.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule bine_tree_reduce(Peers peers, Buffer input, Buffer output,
                          Named<Count, "segment"> segment) {
  return reduce_up(bine_tree(peers), input, output, {segment});
}

}  // namespace

void add_reduce_bine_tree(Registry& registry) {
  registry.add({
      .collectives = {Collective::reduce},
      .name = "bine_tree",
      .run = bine_tree_reduce,
      .idea = "A binomial tree on ranks written in base −2, whose hops are a third shorter.",
      .cost = "q(α + nδ)",
      .reference = paper::bine,
      .parameters = {parameter::segment()},
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
