// A pipeline, or j of them side by side. Once the chains are full, every link carries a segment at
// a time, however long they are.
// ≤ (p/j + S)(α + jnβ/S).

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule chain_bcast(Peers peers, Buffer data, Named<int, "chains"> count,
                     Named<Count, "segment"> segment, Named<Pace, "pace"> pace) {
  return broadcast_down(chains(peers, count), data, {segment, pace});
}

}  // namespace

void add_bcast_chain(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "chain",
      .run = chain_bcast,
      .idea = "The root feeds j chains of consecutive ranks, segment by segment.",
      .cost = "≤ (p/j + S)(α + jnβ/S)",
      .parameters = {parameter::chains(), parameter::segment(64 << 10),
                     parameter::pace(Pace::at_once)},
  });
}

}  // namespace tutti::coll
