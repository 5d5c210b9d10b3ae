// A token, twice round the ring. The first lap tells rank 0 that all have arrived, and the second
// tells the others.
// 2pα.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule double_ring_barrier(Peers peers) {
  if (peers.size() == 1) co_return;
  for (int lap = 0; lap < 2; ++lap) {
    if (peers.me() != 0) co_yield receive(Buffer{}, peers.behind(1));
    co_yield send(Buffer{}, peers.ahead(1));
    if (peers.me() == 0) co_yield receive(Buffer{}, peers.behind(1));
  }
}

}  // namespace

void add_barrier_double_ring(Registry& registry) {
  registry.add({
      .collectives = {Collective::barrier},
      .name = "double_ring",
      .run = double_ring_barrier,
      .idea = "A token goes round the ring twice.",
      .cost = "2pα",
  });
}

}  // namespace tutti::coll
