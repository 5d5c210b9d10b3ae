// A binomial scatter, then a ring allgather. Van de Geijn's broadcast: no rank sends more than
// twice the data, however many there are.
// (q+p−1)α + 2fnβ. Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {
namespace {

Schedule scatter_ring_allgather(Peers peers, Buffer data) {
  const Blocks pieces = data.cut(peers.size(), ceil_div(data.count, peers.size()));
  co_yield binomial_scatter(peers, pieces, Empty::skipped);
  co_yield allgather_by(ring_pattern(peers, pieces));
}

}  // namespace

void add_bcast_scatter_ring_allgather(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "scatter_ring_allgather",
      .run = scatter_ring_allgather,
      .idea = "A binomial tree scatters the data, and the pieces then travel round a ring.",
      .cost = "(q+p−1)α + 2fnβ",
      .reference = paper::mpich,
  });
}

}  // namespace tutti::coll
