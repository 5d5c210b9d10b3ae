// Each block's sum goes once round the ring, starting just after its owner, and every rank adds its
// operand.
// (p−1)(α + n(β+γ)/p). Patarasuk and Yuan, 2009.

#include "coll/algorithms/papers.hpp"
#include "coll/algorithms/reduce_scatter/family.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {
namespace {

Schedule reduce_round_ring(Peers peers, Blocks input, Buffer output) {
  return ring_reduce_scatter(peers, input, output);
}

}  // namespace

void add_reduce_scatter_ring(Registry& registry) {
  registry.add({
      .collectives = both_reduce_scatters(),
      .name = "ring",
      .run = reduce_round_ring,
      .idea = "Each rank adds to a block's sum and passes it on round the ring.",
      .cost = "(p−1)(α + n(β+γ)/p)",
      .reference = paper::ring,
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
