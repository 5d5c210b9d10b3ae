// Each block's sum goes round the ring once to be made, and once more to be shared. With a segment
// size, the first trip is made for one slice of every block at a time.
// 2(p−1)α + (p−1)n(2β+γ)/p. Patarasuk and Yuan, 2009.

#include <algorithm>

#include "coll/algorithms/common.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {
namespace {

Schedule reduce_and_share(Peers ring, Shares blocks, int trips) {
  for (int trip = 0; trip < trips; ++trip) {
    const Shares slices = blocks.sliced(trips, trip);
    co_yield ring_reduce_scatter(ring, slices, slices[ring.me()]);
  }
  co_yield allgather_by(ring_pattern(ring, blocks));
}

// The number of slices that brings them nearest to a segment's length.
int trips_for(Count count, int ranks, Count segment) {
  const Count per_trip = segment == 0 ? count : std::min(segment, count) * ranks;
  if (count <= per_trip) return 1;
  return static_cast<int>(std::min<Count>((count + (per_trip - 1) / 2) / per_trip, 1 << 30));
}

Schedule ring_allreduce(Peers peers, Buffer data, Named<Count, "segment"> segment,
                        Named<Cut, "cut"> cut, Named<int, "lead"> lead) {
  const int ranks = peers.size();
  return reduce_and_share(peers.from(wrap(-lead, ranks)), divide(data, ranks, cut),
                          trips_for(data.count, ranks, segment));
}

}  // namespace

void add_allreduce_ring(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "ring",
      .run = ring_allreduce,
      .idea = "A reduce-scatter round the ring, then an allgather round it.",
      .cost = "2(p−1)α + fn(2β+γ)",
      .reference = paper::ring,
      .parameters = {parameter::segment(), parameter::cut(),
                     parameter::integer("lead", 0, 0, 1, "rank r completes block r + lead")},
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
