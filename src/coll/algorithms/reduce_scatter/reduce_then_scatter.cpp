// The whole vector is reduced to rank 0, which scatters it.

#include "coll/algorithms/reduce_scatter/family.hpp"

namespace tutti::coll {
namespace {

Schedule reduce_then_scatter(Peers peers, Blocks input, Buffer output, Named<Part, "reduce"> reduce,
                             Named<Part, "scatter"> scatter) {
  Buffer total;
  if (peers.me() == 0) total = co_yield scratch(input.count());
  const Blocks results = peers.me() == 0 ? packed_like(input, total) : Blocks();
  co_yield reduce(peers, input.whole(), total);
  co_yield scatter(peers, results, output);
}

}  // namespace

void add_reduce_scatter_reduce_then_scatter(Registry& registry) {
  for (const Collective collective : both_reduce_scatters()) {
    const bool equal = collective == Collective::reduce_scatter_block;
    registry.add({
        .collectives = {collective},
        .name = "reduce_then_scatter",
        .run = reduce_then_scatter,
        .idea = "The vector is reduced to rank 0 and scattered from there.",
        .cost = "the sum of the parts",
        .parameters = {parameter::part("reduce", Collective::reduce, parameter::selected,
                                       "to rank 0"),
                       parameter::part("scatter",
                                       equal ? Collective::scatter : Collective::scatterv,
                                       parameter::selected, "from rank 0")},
    });
  }
}

}  // namespace tutti::coll
