// The binomial broadcast reversed. Each partial result covers consecutive ranks, and joins the one
// just before it.
// q(α + nδ). Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule binomial_reduce(Peers peers, Buffer input, Buffer output, Named<Count, "segment"> segment,
                         Named<Pace, "pace"> pace) {
  return reduce_up(binomial_tree(peers), input, output, {segment, pace});
}

}  // namespace

void add_reduce_binomial(Registry& registry) {
  registry.add({
      .collectives = {Collective::reduce},
      .name = "binomial",
      .run = binomial_reduce,
      .idea =
          "In each round, half of the ranks that are left hand their partial result to the others.",
      .cost = "q(α + nδ)",
      .reference = paper::mpich,
      .parameters = {parameter::segment(), parameter::pace(Pace::in_turn)},
  });
}

}  // namespace tutti::coll
