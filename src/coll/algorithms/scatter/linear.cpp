// A flat tree. Nothing is forwarded, so the blocks may have any sizes.
// α + fnβ.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule linear_scatter(Peers peers, Root root, Blocks input, Buffer output,
                        Named<Pace, "pace"> pace, Named<Empty, "empty"> empty) {
  if (peers.me() != root) {
    if (!output.empty() || empty == Empty::sent) co_yield receive(output, peers[root]);
    co_return;
  }
  co_yield copy(input[root], output);
  for (int other = 0; other < peers.size(); ++other) {
    if (other == root || (input[other].empty() && empty == Empty::skipped)) continue;
    const Ticket ticket = co_yield post(send(input[other], peers[other]));
    if (pace == Pace::in_turn) co_yield wait(ticket);
  }
  co_yield wait_all();
}

}  // namespace

void add_scatter_linear(Registry& registry) {
  registry.add({
      .collectives = {Collective::scatter, Collective::scatterv},
      .name = "linear",
      .run = linear_scatter,
      .idea = "The root sends every block straight to its rank.",
      .cost = "α + fnβ",
      .parameters = {parameter::pace(Pace::at_once), parameter::empty()},
  });
}

}  // namespace tutti::coll
