// A rank sends the far half of its remaining blocks ⌈p/2⌉, ⌈p/4⌉ … 1 ranks ahead. Rounds and bytes
// are the fewest possible for any number of ranks, and none sits out.
// ⌈log2 p⌉α + (p−1)n(β+γ)/p. Träff, 2024.

#include "coll/algorithms/reduce_scatter/family.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {
namespace {

Schedule circulant_reduce_scatter(Peers peers, Blocks sums) {
  return reduce_scatter_by(circulant_pattern(peers, sums));
}

}  // namespace

void add_reduce_scatter_circulant(Registry& registry) {
  registry.add({
      .collectives = both_reduce_scatters(),
      .name = "circulant",
      .run = on_a_copy<circulant_reduce_scatter>,
      .idea = "Each rank sends half of what is left ⌈p/2⌉, ⌈p/4⌉ … 1 ranks ahead.",
      .cost = "qα + fn(β+γ)",
      .reference = paper::circulant,
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
