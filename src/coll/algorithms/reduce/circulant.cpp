// A pipeline over a circulant graph, in the fewest rounds possible.
// (S−1+q)(α + nδ/S). Träff, 2024.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/circulant_broadcast.hpp"

namespace tutti::coll {
namespace {

// The broadcast, with time and every message turned round.
Schedule circulant_reduce(Peers peers, Buffer input, Buffer output,
                          Named<Count, "segment"> segment) {
  Buffer data = output;
  if (peers.me() != 0) data = co_yield scratch(input.count);
  co_yield copy(input, data);

  const Blocks sums = segments_of(data, segment);
  const Buffer inbox = co_yield scratch(sums[0].count);
  const CirculantBroadcast plan(peers, sums.size());
  for (int round = plan.rounds() - 1; round >= 0; --round) {
    const auto in = plan.outgoing(round);
    const auto out = plan.incoming(round);
    if (in) co_yield post(receive(inbox.first(sums[in->segment].count), in->peer));
    if (out) co_yield post(send(sums[out->segment], out->peer));
    co_yield wait_all();
    if (in) co_yield combine(inbox.first(sums[in->segment].count), sums[in->segment]);
  }
}

}  // namespace

void add_reduce_circulant(Registry& registry) {
  registry.add({
      .collectives = {Collective::reduce},
      .name = "circulant",
      .run = circulant_reduce,
      .idea = "In each round every rank gives away one partial segment and takes in another, all "
              "over the same distance.",
      .cost = "(S−1+q)(α + nδ/S)",
      .reference = paper::circulant_broadcast,
      .parameters = {parameter::segment(128 << 10)},
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
