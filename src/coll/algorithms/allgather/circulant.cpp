// Bruck's algorithm with the distances 1, …, ⌈p/4⌉, ⌈p/2⌉. Every round about doubles what is held,
// whatever the number of ranks.
// ⌈log2 p⌉α + (p−1)nβ/p. Träff, 2024.

#include "coll/algorithms/allgather/family.hpp"
#include "coll/algorithms/papers.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {
namespace {

Schedule circulant_allgather(Peers peers, Blocks blocks) {
  return allgather_by(circulant_pattern(peers, blocks));
}

}  // namespace

void add_allgather_circulant(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "circulant",
      .run = circulant_allgather,
      .idea = "Bruck's algorithm with distances that come from halving p.",
      .cost = "qα + fnβ",
      .reference = paper::circulant,
  });
}

}  // namespace tutti::coll
