// The ring allreduce on blocks of exactly equal length. The fewer than p elements that are left
// over take another algorithm.
// 2(p−1)α + (p−1)n(2β+γ)/p, and the rest. Patarasuk and Yuan, 2009.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {
namespace {

Schedule equal_ring_allreduce(Peers peers, Buffer data, Named<Part, "rest"> rest) {
  const Count length = data.count / peers.size();
  const Blocks blocks = data.first(length * peers.size()).split(peers.size());
  if (length > 0) {
    co_yield reduce_scatter_by(ring_pattern(peers, blocks, -1));
    co_yield allgather_by(ring_pattern(peers, blocks));
  }
  const Buffer left_over = data.slice(blocks.count(), data.count - blocks.count());
  if (length == 0 || !left_over.empty()) co_yield rest(peers, left_over);
}

}  // namespace

void add_allreduce_equal_ring(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "equal_ring",
      .run = equal_ring_allreduce,
      .idea = "A ring on equal blocks, and another algorithm for the elements left over.",
      .cost = "2(p−1)α + fn(2β+γ), and the rest",
      .reference = paper::ring,
      .parameters = {parameter::part("rest", "reduce_bcast", "for the elements left over")},
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
