// One axis of a Cartesian grid at a time. A port never has more than two messages each way, as in a
// halo exchange written by hand.
// Dα + tmβ.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/neighbors.hpp"

namespace tutti::coll {
namespace {

std::vector<Edge> on_axis(std::vector<Edge> edges, int axis) {
  std::erase_if(edges, [axis](const Edge& edge) { return edge.block / 2 != axis; });
  return edges;
}

Schedule neighbors_by_dimension(Peers peers, Blocks input, Blocks output, Context context) {
  const std::vector<Edge> out = edges_out(*context.surroundings, peers.me());
  const std::vector<Edge> in = edges_in(*context.surroundings, peers.me());
  for (int axis = 0; axis < output.size() / 2; ++axis)
    co_yield exchange_along(peers, on_axis(out, axis), input, on_axis(in, axis), output);
}

}  // namespace

void add_neighbor_by_dimension(Registry& registry) {
  registry.add({
      .collectives = {Collective::neighbor_allgather, Collective::neighbor_allgatherv,
                      Collective::neighbor_alltoall, Collective::neighbor_alltoallv,
                      Collective::neighbor_alltoallw},
      .name = "by_dimension",
      .run = neighbors_by_dimension,
      .idea = "The exchange along one axis ends before that along the next begins.",
      .cost = "Dα + tmβ",
      .restrictions = {needs::cartesian},
      .fallback = "direct",
  });
}

}  // namespace tutti::coll
