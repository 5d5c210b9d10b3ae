// In step s a rank sends its operand of block r+s straight to the owner, and adds what comes from
// r−s to its own.
// (p−1)(α + n(β+γ)/p). Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/reduce_scatter/family.hpp"

namespace tutti::coll {
namespace {

Schedule pairwise_reduce_scatter(Peers peers, Blocks input, Buffer output) {
  if (input.count() == 0) co_return;
  const Buffer operand = co_yield scratch(output.count);
  co_yield copy(input[peers.me()], output);
  for (int step = 1; step < peers.size(); ++step) {
    const Peer owner = peers.ahead(step);
    co_yield exchange(send(input[owner], owner), receive(operand, peers.behind(step)));
    co_yield combine(operand, output);
  }
}

}  // namespace

void add_reduce_scatter_pairwise(Registry& registry) {
  registry.add({
      .collectives = both_reduce_scatters(),
      .name = "pairwise",
      .run = pairwise_reduce_scatter,
      .idea = "Each operand goes straight to its block's owner, one at a time.",
      .cost = "(p−1)(α + n(β+γ)/p)",
      .reference = paper::mpich,
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
