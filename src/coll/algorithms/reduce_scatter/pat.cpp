// The PAT allgather backwards: every block is reduced up a binomial tree of its own, shortest hop
// first, and at most A blocks share a message.
// at most (log2 A + 2p/A)α + (p−1)n(β+γ)/p. Jeaugey, 2025.

#include "coll/algorithms/reduce_scatter/family.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {
namespace {

Schedule pat_reduce_scatter(Peers peers, Blocks sums, Named<int, "aggregation"> aggregation) {
  return reduce_scatter_by(pat_pattern(peers, sums, aggregation));
}

}  // namespace

void add_reduce_scatter_pat(Registry& registry) {
  registry.add({
      .collectives = both_reduce_scatters(),
      .name = "pat",
      .run = on_a_copy<pat_reduce_scatter>,
      .idea = "Binomial trees to every rank, longest hop last, with at most A blocks in a message.",
      .cost = "at most (log2 A + 2p/A)α + fn(β+γ)",
      .reference = paper::pat,
      .parameters = {parameter::aggregation()},
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
