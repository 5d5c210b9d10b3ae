// The circulant reduce-scatter and the allgather that retraces it: Rabenseifner's cost on any
// number of ranks, with none sitting out.
// 2⌈log2 p⌉α + (p−1)n(2β+γ)/p. Träff, 2024.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {
namespace {

Schedule circulant_allreduce(Peers peers, Buffer data) {
  return allreduce_by(circulant_pattern(peers, data.split(peers.size())));
}

}  // namespace

void add_allreduce_circulant(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "circulant",
      .run = circulant_allreduce,
      .idea = "A reduce-scatter and an allgather with distances that come from halving p.",
      .cost = "2qα + fn(2β+γ)",
      .reference = paper::circulant,
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
