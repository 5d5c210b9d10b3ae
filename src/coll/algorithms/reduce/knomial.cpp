// The binomial reduction in radix k. The k − 1 children of a round send together, so as many
// receives are kept posted.
// q_k(α + (k−1)nδ).

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule knomial_reduce(Peers peers, Buffer input, Buffer output, Named<int, "k"> k,
                        Named<Count, "segment"> segment) {
  return reduce_up(knomial_tree(peers, k), input, output, {.segment = segment, .window = k - 1});
}

}  // namespace

void add_reduce_knomial(Registry& registry) {
  registry.add({
      .collectives = {Collective::reduce},
      .name = "knomial",
      .run = knomial_reduce,
      .idea = "In each round, one of every k ranks that are left takes the partial results of the "
              "others.",
      .cost = "q_k(α + (k−1)nδ)",
      .parameters = {parameter::radix(4), parameter::segment()},
  });
}

}  // namespace tutti::coll
