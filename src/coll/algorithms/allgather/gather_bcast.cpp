// Rank 0 gathers the blocks, and broadcasts them in one row.

#include "coll/algorithms/allgather/family.hpp"

namespace tutti::coll {
namespace {

Schedule gather_bcast_allgather(Peers peers, Blocks blocks, Named<Part, "gather"> gather,
                                Named<Part, "bcast"> bcast) {
  Buffer own = blocks[peers.me()];
  Blocks row = blocks;
  if (blocks.listed()) {
    const Buffer room = co_yield scratch(blocks.count());
    row = packed_like(blocks, room);
  } else if (peers.me() == 0) {
    own = co_yield scratch(own.count);
    co_yield copy(blocks[0], own);
  }
  const Blocks gathered = peers.me() == 0 ? row : Blocks();
  co_yield gather(peers, own, gathered);
  co_yield bcast(peers, row.whole());
  if (blocks.listed()) co_yield copy(row.whole(), blocks.range(0, blocks.size()));
}

}  // namespace

void add_allgather_gather_bcast(Registry& registry) {
  for (const Collective collective : both_allgathers()) {
    const bool equal = collective == Collective::allgather;
    registry.add({
        .collectives = {collective},
        .name = "gather_bcast",
        .run = gather_bcast_allgather,
        .idea = "Rank 0 gathers the blocks and broadcasts them.",
        .cost = "the sum of the parts",
        .parameters = {parameter::part("gather", equal ? Collective::gather : Collective::gatherv,
                                       parameter::selected, "to rank 0"),
                       parameter::part("bcast", Collective::bcast, parameter::selected,
                                       "from rank 0")},
    });
  }
}

}  // namespace tutti::coll
