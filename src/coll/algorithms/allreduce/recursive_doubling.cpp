// In round s a rank swaps its sum with r xor 2^s. The lower rank's goes on the left, so all ranks
// get the same bits. Ranks beyond a power of two sit out.
// ⌈log2 p⌉(α + n(β+γ)). Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/collapse.hpp"

namespace tutti::coll {
namespace {

// Side::right would let a commutative op swap its operands, but the maximum of a number and a NaN
// depends on their order. So the sum moves to whichever buffer holds the higher rank's.
Schedule swap_and_double(Peers peers, Buffer data) {
  Buffer sum = data;
  Buffer other = co_yield scratch(data.count);
  for (int bit = 1; bit < peers.size(); bit *= 2) {
    const Peer partner = peers[peers.me() ^ bit];
    co_yield exchange(send(sum, partner), receive(other, partner));
    if (partner > peers.me()) std::swap(sum, other);
    co_yield combine(other, sum);
  }
  co_yield copy(sum, data);
}

Schedule recursive_doubling_allreduce(Peers peers, Buffer data) {
  const Collapse collapse = Collapse::to_power(peers);
  co_yield collapse.reduce(data);
  if (collapse.takes_part()) co_yield swap_and_double(collapse.active(), data);
  co_yield collapse.bcast(data);
}

}  // namespace

void add_allreduce_recursive_doubling(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "recursive_doubling",
      .run = recursive_doubling_allreduce,
      .idea = "In round s each rank swaps its sum with r xor 2^s.",
      .cost = "q(α + n(β+γ))",
      .reference = paper::mpich,
  });
}

}  // namespace tutti::coll
