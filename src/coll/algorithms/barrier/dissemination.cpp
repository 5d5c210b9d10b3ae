// Signals go ever farther round the ring, which suits any number of ranks.
// q_kα. Hensgen, Finkel and Manber, 1988.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

// After the round with a given distance, a rank has heard of the k times as many ranks behind it.
Schedule dissemination_barrier(Peers peers, Named<int, "k"> k) {
  for (Count distance = 1; distance < peers.size(); distance *= k) {
    for (Count hop = distance; hop < k * distance && hop < peers.size(); hop += distance) {
      co_yield post(send(Buffer{}, peers.ahead(static_cast<int>(hop))));
      co_yield post(receive(Buffer{}, peers.behind(static_cast<int>(hop))));
    }
    co_yield wait_all();
  }
}

}  // namespace

void add_barrier_dissemination(Registry& registry) {
  registry.add({
      .collectives = {Collective::barrier},
      .name = "dissemination",
      .run = dissemination_barrier,
      .idea = "In round s, each rank signals those 1 … k−1 times k^s ahead, and awaits those as "
              "far behind.",
      .cost = "q_kα",
      .reference = paper::dissemination,
      .parameters = {parameter::radix(2)},
  });
}

}  // namespace tutti::coll
