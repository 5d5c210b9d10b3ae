// Slot d holds the block that has d ranks to travel. In round s, the slots whose digit s is j move
// j·k^s ranks ahead; in the end slot d holds the block from r−d.
// ⌈log_k p⌉(α + (1−1/k)nβ). Bruck et al., 1997.

#include "coll/algorithms/alltoall/family.hpp"
#include "coll/shapes/digits.hpp"

namespace tutti::coll {
namespace {

Schedule bruck_alltoall(Peers peers, Blocks input, Blocks output, Named<int, "k"> radix) {
  const Buffer room = co_yield scratch(input.count());
  const Blocks slots = room.split(peers.size());
  co_yield copy(input.arc(peers.me(), peers.size()), room);

  for (int round = 0; round < ceil_log(peers.size(), radix); ++round) {
    const int stride = power(radix, round);
    Pieces moved;
    for (int digit = 1; digit < radix && digit * stride < peers.size(); ++digit) {
      const Pieces moving = with_digit(slots, stride, radix, digit);
      const Buffer inbox = output.whole().slice(moved.count(), moving.count());
      co_yield post(send(moving, peers.ahead(digit * stride)));
      co_yield post(receive(inbox, peers.behind(digit * stride)));
      moved += moving;
    }
    co_yield wait_all();
    co_yield copy(output.whole().first(moved.count()), moved);
  }

  for (int distance = 0; distance < peers.size(); ++distance)
    co_yield copy(slots[distance], output[peers.behind(distance)]);
}

}  // namespace

void add_alltoall_bruck(Registry& registry) {
  registry.add({
      .collectives = {Collective::alltoall},
      .name = "bruck",
      .run = bruck_alltoall,
      .idea = "A block moves j·k^s ranks ahead in round s if digit s of its distance is j.",
      .cost = "q_k(α + (1−1/k)nβ)",
      .reference = paper::bruck,
      .parameters = {parameter::radix(2)},
  });
}

}  // namespace tutti::coll
