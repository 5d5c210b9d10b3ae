// Any reduce-scatter, followed by any allgather.
// The sum of the parts. Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/allreduce/family.hpp"

namespace tutti::coll {
namespace {

Schedule composed_allreduce(Peers peers, Buffer data, Named<Part, "reduce_scatter"> reduce_scatter,
                            Named<Part, "allgather"> allgather) {
  const Blocks blocks = data.split(peers.size());
  co_yield reduce_scatter_in_place(reduce_scatter, peers, blocks);
  co_yield allgather(peers, blocks);
}

}  // namespace

void add_allreduce_reduce_scatter_allgather(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "reduce_scatter_allgather",
      .run = composed_allreduce,
      .idea = "Any reduce-scatter, followed by any allgather.",
      .cost = "the sum of the parts",
      .reference = paper::mpich,
      .parameters = {parameter::part("reduce_scatter", Collective::reduce_scatter, "butterfly",
                                     "first"),
                     parameter::part("allgather", Collective::allgatherv, "bruck", "second")},
  });
}

}  // namespace tutti::coll
