// A pipeline over a circulant graph. The last segment cannot leave the root before round S, nor
// then reach everyone in under q rounds. This takes no more than that, for any number of ranks.
// (S−1+q)(α + nβ/S). Träff, 2024.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/circulant_broadcast.hpp"

namespace tutti::coll {
namespace {

Schedule circulant_bcast(Peers peers, Buffer data, Named<Count, "segment"> segment) {
  const Blocks segments = segments_of(data, segment);
  const CirculantBroadcast plan(peers, segments.size());
  for (int round = 0; round < plan.rounds(); ++round) {
    if (const auto in = plan.incoming(round))
      co_yield post(receive(segments[in->segment], in->peer));
    if (const auto out = plan.outgoing(round))
      co_yield post(send(segments[out->segment], out->peer));
    co_yield wait_all();
  }
}

}  // namespace

void add_bcast_circulant(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "circulant",
      .run = circulant_bcast,
      .idea = "In each round every rank sends a segment and receives another, over one distance.",
      .cost = "(S−1+q)(α + nβ/S)",
      .reference = paper::circulant_broadcast,
      .parameters = {parameter::segment(128 << 10)},
  });
}

}  // namespace tutti::coll
