// Recursive doubling with partners 1, −1, 3, −5 … ranks away instead of 1, 2, 4, 8. Ranks bracket
// the sum differently, so it takes only operations that do not round.
// ⌈log2 p⌉(α + n(β+γ)). De Sensi et al., 2024.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/collapse.hpp"
#include "coll/shapes/swing.hpp"

namespace tutti::coll {
namespace {

Schedule swap_and_swing(Peers peers, Buffer data) {
  const Swing swing(peers.size());
  const Buffer operand = co_yield scratch(data.count);
  for (int step = 0; step < swing.steps(); ++step) {
    const Peer partner = peers[swing.partner(peers.me(), step)];
    co_yield exchange(send(data, partner), receive(operand, partner));
    co_yield combine(operand, data);
  }
}

Schedule swing_latency_allreduce(Peers peers, Buffer data) {
  const Collapse collapse = Collapse::to_power(peers);
  co_yield collapse.reduce(data);
  if (collapse.takes_part()) co_yield swap_and_swing(collapse.active(), data);
  co_yield collapse.bcast(data);
}

}  // namespace

void add_allreduce_swing_latency(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "swing_latency",
      .run = swing_latency_allreduce,
      .idea =
          "Each rank swaps its sum with partners that swing from side to side, and so are nearer.",
      .cost = "q(α + n(β+γ))",
      .reference = paper::swing,
      .restrictions = {needs::commutative, needs::associative},
      .fallback = "recursive_doubling",
  });
}

}  // namespace tutti::coll
