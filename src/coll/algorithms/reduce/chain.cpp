// A pipeline towards the root, or j of them side by side. Each rank adds its own to what passes.
// ≤ (p/j + S)(α + jnδ/S).

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule chain_reduce(Peers peers, Buffer input, Buffer output, Named<int, "chains"> count,
                      Named<Count, "segment"> segment, Named<Pace, "pace"> pace) {
  return reduce_up(chains(peers, count), input, output, {segment, pace});
}

}  // namespace

void add_reduce_chain(Registry& registry) {
  registry.add({
      .collectives = {Collective::reduce},
      .name = "chain",
      .run = chain_reduce,
      .idea = "Partial results flow to the root along j chains of consecutive ranks, segment by "
              "segment.",
      .cost = "≤ (p/j + S)(α + jnδ/S)",
      .parameters = {parameter::chains(), parameter::segment(64 << 10),
                     parameter::pace(Pace::at_once)},
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
