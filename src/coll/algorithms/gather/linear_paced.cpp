// A flat tree in which ranks send only when invited. No block arrives unexpected. The next rank is
// invited once the head of a block is in, so its tail hides the invitation's round trip.
// ≤ 2(p−1)α + fnβ.

#include <algorithm>

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule linear_paced_gather(Peers peers, Root root, Buffer input, Blocks output,
                             Named<Count, "first_segment"> first_segment) {
  const auto head = [=](Buffer block) {
    return block.first(first_segment == 0 ? block.count
                                          : std::min<Count>(first_segment, block.count));
  };
  const auto tail = [=](Buffer block) {
    return block.slice(head(block).count, block.count - head(block).count);
  };
  if (peers.me() != root) {
    co_yield receive(Buffer{}, peers[root]);
    co_yield send(head(input), peers[root]);
    co_yield send(tail(input), peers[root]);
    co_return;
  }
  co_yield copy(input, output[root]);
  for (int other = 0; other < peers.size(); ++other) {
    if (other == root) continue;
    const Ticket first = co_yield post(receive(head(output[other]), peers[other]));
    co_yield send(Buffer{}, peers[other]);
    co_yield post(receive(tail(output[other]), peers[other]));
    co_yield wait(first);
  }
  co_yield wait_all();
}

}  // namespace

void add_gather_linear_paced(Registry& registry) {
  registry.add({
      .collectives = {Collective::gather, Collective::gatherv},
      .name = "linear_paced",
      .run = linear_paced_gather,
      .idea = "The root invites one rank after another, and each sends its block in two parts.",
      .cost = "≤ 2(p−1)α + fnβ",
      .parameters = {parameter::size(
          "first_segment", 1 << 10,
          "the part of a block that must arrive before the next invitation; 0 for all")},
  });
}

}  // namespace tutti::coll
