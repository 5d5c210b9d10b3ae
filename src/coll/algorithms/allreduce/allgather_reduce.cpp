// Every rank collects every vector and reduces them itself. One collective, but p vectors of
// memory.
// ⌈log2 p⌉α + (p−1)n(β+γ).

#include "coll/algorithms/allreduce/family.hpp"

namespace tutti::coll {
namespace {

Schedule allgather_reduce_allreduce(Peers peers, Buffer data, Named<Part, "allgather"> allgather) {
  const Buffer room = co_yield scratch(peers.size() * data.count);
  const Blocks vectors = room.split(peers.size());
  co_yield copy(data, vectors[peers.me()]);
  co_yield allgather(peers, vectors);
  co_yield reduce_locally(vectors, data);
}

}  // namespace

void add_allreduce_allgather_reduce(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "allgather_reduce",
      .run = allgather_reduce_allreduce,
      .idea = "Every rank collects all vectors and reduces them itself.",
      .cost = "qα + (p−1)n(β+γ)",
      .parameters = {parameter::part("allgather", Collective::allgather, "bruck",
                                     "of the vectors")},
  });
}

}  // namespace tutti::coll
