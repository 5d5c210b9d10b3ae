// In step s a rank gives its Swing partner the blocks bound for ranks that the partner will reach.
// In Bine's numbering, those are the slots that differ from the rank's own in one bit.
// log2 p·(α + nβ/2). De Sensi et al., 2025.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/swing.hpp"

namespace tutti::coll {
namespace {

// Bit s of a slot's number ends up as that of the rank which held its block before step s.
int origin_of(const Swing& swing, int slot, int holder) {
  int position = swing.position(holder);
  for (int step = swing.steps() - 1, bit = 1; step >= 0; --step, bit *= 2) {
    if (((slot ^ position) & bit) == 0) continue;
    holder = swing.partner(holder, step);
    position = swing.position(holder);
  }
  return holder;
}

Schedule bine_alltoall(Peers peers, Blocks input, Blocks output) {
  const Swing swing(peers.size());
  const Buffer room = co_yield scratch(input.count());
  const Blocks slots = room.split(peers.size());
  for (int rank = 0; rank < peers.size(); ++rank)
    co_yield copy(input[rank], slots[swing.position(rank)]);

  const Buffer inbox = output.whole().first(output.count() / 2);
  for (int step = 0, bit = peers.size() / 2; bit > 0; ++step, bit /= 2) {
    const Peer partner = peers[swing.partner(peers.me(), step)];
    const Pieces theirs = with_digit(slots, bit, 2, swing.position(partner) / bit % 2);
    co_yield exchange(send(theirs, partner), receive(inbox, partner));
    co_yield copy(inbox, theirs);
  }

  for (int slot = 0; slot < peers.size(); ++slot)
    co_yield copy(slots[slot], output[origin_of(swing, slot, peers.me())]);
}

}  // namespace

void add_alltoall_bine(Registry& registry) {
  registry.add({
      .collectives = {Collective::alltoall},
      .name = "bine",
      .run = bine_alltoall,
      .idea = "Half the blocks go to each of Swing's partners, which are nearer than Bruck's.",
      .cost = "q(α + nβ/2)",
      .reference = paper::bine,
      .restrictions = {needs::power_of_two},
      .fallback = "bruck",
  });
}

}  // namespace tutti::coll
