// One message along each edge, all at once.
// α + tmβ.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/neighbors.hpp"

namespace tutti::coll {
namespace {

Schedule direct_to_neighbors(Peers peers, Blocks input, Blocks output, Context context) {
  return exchange_along(peers, edges_out(*context.surroundings, peers.me()), input,
                        edges_in(*context.surroundings, peers.me()), output);
}

}  // namespace

void add_neighbor_direct(Registry& registry) {
  registry.add({
      .collectives = {Collective::neighbor_allgather, Collective::neighbor_allgatherv,
                      Collective::neighbor_alltoall, Collective::neighbor_alltoallv,
                      Collective::neighbor_alltoallw},
      .name = "direct",
      .run = direct_to_neighbors,
      .idea = "Every rank posts all its receives, then all its sends.",
      .cost = "α + tmβ",
  });
}

}  // namespace tutti::coll
