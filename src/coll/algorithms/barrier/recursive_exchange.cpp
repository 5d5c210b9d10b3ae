// A butterfly of empty messages in radix k.
// q_kα.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/collapse.hpp"
#include "coll/shapes/digits.hpp"
#include "coll/shapes/hypercube.hpp"

namespace tutti::coll {
namespace {

Schedule exchange_signals(Peers peers, int k) {
  return allgather_by(near_first_exchange(peers, Buffer{}.split(peers.size()), k));
}

// Ranks beyond a power of k report to a neighbour before, and are released by it after.
Schedule barrier_collapsing_neighbors(Peers peers, int k) {
  const Collapse collapse = Collapse::to_power(peers, k);
  co_yield collapse.gather(Buffer{}.split(peers.size()));
  if (collapse.takes_part()) co_yield exchange_signals(collapse.active(), k);
  co_yield collapse.bcast(Buffer{});
}

// The last ranks report to the first instead.
Schedule barrier_collapsing_tail(Peers peers, int k) {
  const int core = floor_power(peers.size(), k);
  if (peers.me() >= core) {
    const Peer deputy = peers[peers.me() % core];
    co_yield exchange(receive(Buffer{}, deputy), send(Buffer{}, deputy));
    co_return;
  }
  for (int extra = peers.me() + core; extra < peers.size(); extra += core)
    co_yield receive(Buffer{}, peers[extra]);
  co_yield exchange_signals(peers.line(core, 1), k);
  for (int extra = peers.me() + core; extra < peers.size(); extra += core)
    co_yield send(Buffer{}, peers[extra]);
}

Schedule recursive_exchange_barrier(Peers peers, Named<int, "k"> k, Named<bool, "fold"> tail) {
  return tail ? barrier_collapsing_tail(peers, k) : barrier_collapsing_neighbors(peers, k);
}

}  // namespace

void add_barrier_recursive_exchange(Registry& registry) {
  registry.add({
      .collectives = {Collective::barrier},
      .name = "recursive_exchange",
      .run = recursive_exchange_barrier,
      .idea = "In round s, the k ranks that differ only in digit s signal each other.",
      .cost = "q_kα",
      .parameters = {parameter::radix(2),
                     parameter::choice("fold", {"neighbors", "tail"},
                                       "which ranks sit out, beyond a power of k")},
  });
}

}  // namespace tutti::coll
