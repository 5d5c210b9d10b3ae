// The vector is reduced to rank 0, which broadcasts it.

#include "coll/algorithms/allreduce/family.hpp"

namespace tutti::coll {
namespace {

Schedule reduce_bcast_allreduce(Peers peers, Buffer data, Named<Part, "reduce"> reduce,
                                Named<Part, "bcast"> bcast) {
  co_yield reduce_in_place(reduce, peers, data);
  co_yield bcast(peers, data);
}

}  // namespace

void add_allreduce_reduce_bcast(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "reduce_bcast",
      .run = reduce_bcast_allreduce,
      .idea = "The vector is reduced to rank 0 and broadcast from there.",
      .cost = "the sum of the parts",
      .parameters = {parameter::part("reduce", Collective::reduce, parameter::selected,
                                     "to rank 0"),
                     parameter::part("bcast", Collective::bcast, parameter::selected,
                                     "from rank 0")},
  });
}

}  // namespace tutti::coll
