// A flat tree: the root does all the combining. Taking the vectors in turn needs room for only one
// of them.
// α + (p−1)nδ.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule linear_reduce(Peers peers, Root root, Buffer input, Buffer output,
                       Named<Pace, "pace"> pace) {
  if (peers.me() != root) {
    if (pace == Pace::in_turn)
      co_yield send(input, peers[root]);
    else
      co_yield post(send(input, peers[root]));
    co_yield wait_all();
    co_return;
  }
  const int slots = pace == Pace::at_once ? peers.size() : 1;
  const Buffer room = co_yield scratch(slots * input.count);
  const Blocks inbox = room.split(slots);
  if (pace == Pace::at_once) {
    for (int other = 0; other < peers.size(); ++other)
      if (other != root) co_yield post(receive(inbox[other], peers[other]));
    co_yield wait_all();
  }
  for (int other = peers.size() - 1; other >= 0; --other) {
    const Buffer operand = other == root ? input : inbox[other % slots];
    if (other != root && pace == Pace::in_turn) co_yield receive(operand, peers[other]);
    if (other == peers.size() - 1)
      co_yield copy(operand, output);
    else
      co_yield combine(operand, output, Side::left);
  }
}

}  // namespace

void add_reduce_linear(Registry& registry) {
  registry.add({
      .collectives = {Collective::reduce},
      .name = "linear",
      .run = linear_reduce,
      .idea = "The root receives every vector, and combines them in rank order.",
      .cost = "α + (p−1)nδ",
      .parameters = {parameter::pace(Pace::at_once)},
  });
}

}  // namespace tutti::coll
