// Each block's sum goes once round the ring, starting just after its owner, and every rank adds its
// operand.
// (p−1)(α + n(β+γ)/p). Patarasuk and Yuan, 2009.

#include "coll/algorithms/reduce_scatter/family.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {

Schedule ring_reduce_scatter(Peers peers, Shares operands, Pieces result) {
  co_yield copy(operands[peers.me()], result);
  if (peers.size() == 1) co_return;
  const Buffer room = co_yield scratch(2 * operands.longest());
  Buffer sum = room.first(operands[peers.behind(2)].count());
  Ticket arriving = co_yield post(receive(sum, peers.behind(1)));
  co_yield send(operands[peers.behind(1)], peers.ahead(1));
  Repetition loop(peers, peers.size() - 2);
  for (int back = 2; loop.done < loop.rounds; ++back) {
    const Buffer next_sum =
        room.split(2)[(back + 1) % 2].first(operands[peers.behind(back + 1)].count());
    const Ticket next = co_yield post(receive(next_sum, peers.behind(1)));
    co_yield wait(arriving);
    co_yield combine(operands[peers.behind(back)], sum);
    co_yield send(sum, peers.ahead(1));
    sum = next_sum;
    arriving = next;
    co_yield end_of_round(loop);
  }
  co_yield wait(arriving);
  co_yield combine(sum, result);
}

namespace {

Schedule reduce_round_ring(Peers peers, Blocks input, Buffer output,
                           Named<Buffers, "buffers"> buffers) {
  if (buffers == Buffers::staged) {
    const Buffer room = co_yield scratch(input.count());
    co_yield copy(input.range(0, input.size()), room);
    input = packed_like(input, room);
  }
  co_yield ring_reduce_scatter(peers, input, output);
}

}  // namespace

void add_reduce_scatter_ring(Registry& registry) {
  registry.add({
      .collectives = both_reduce_scatters(),
      .name = "ring",
      .run = reduce_round_ring,
      .idea = "Each rank adds to a block's sum and passes it on round the ring.",
      .cost = "(p−1)(α + n(β+γ)/p)",
      .reference = paper::ring,
      .parameters = {parameter::buffers()},
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
