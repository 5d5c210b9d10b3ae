// A flat tree. Nothing is forwarded, so the blocks may have any sizes.
// α + fnβ.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule linear_gather(Peers peers, Root root, Buffer input, Blocks output,
                       Named<Pace, "pace"> pace, Named<Empty, "empty"> empty) {
  if (peers.me() != root) {
    if (input.empty() && empty == Empty::skipped) co_return;
    if (pace == Pace::in_turn)
      co_yield send(input, peers[root]);
    else
      co_yield post(send(input, peers[root]));
    co_yield wait_all();
    co_return;
  }
  co_yield copy(input, output[root]);
  for (int other = 0; other < peers.size(); ++other) {
    if (other == root || (output[other].empty() && empty == Empty::skipped)) continue;
    const Ticket ticket = co_yield post(receive(output[other], peers[other]));
    if (pace == Pace::in_turn) co_yield wait(ticket);
  }
  co_yield wait_all();
}

}  // namespace

void add_gather_linear(Registry& registry) {
  registry.add({
      .collectives = {Collective::gather, Collective::gatherv},
      .name = "linear",
      .run = linear_gather,
      .idea = "Every rank sends its block straight to the root.",
      .cost = "α + fnβ",
      .parameters = {parameter::pace(Pace::at_once), parameter::empty()},
  });
}

}  // namespace tutti::coll
