// The binomial tree in radix k. A larger radix trades rounds for bandwidth, which pays while the
// message is short.
// q_k(α + (k−1)nβ).

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule knomial_bcast(Peers peers, Buffer data, Named<int, "k"> k,
                       Named<bool, "numbering"> depth_first, Named<Count, "segment"> segment,
                       Named<Pace, "pace"> pace) {
  Tree tree = depth_first ? depth_first_knomial_tree(peers, k) : knomial_tree(peers, k);
  return broadcast_down(std::move(tree), data, {segment, pace});
}

}  // namespace

void add_bcast_knomial(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "knomial",
      .run = knomial_bcast,
      .idea = "In each round, every rank that has the data serves k−1 more.",
      .cost = "q_k(α + (k−1)nβ)",
      .parameters = {parameter::radix(4), parameter::numbering(), parameter::segment(),
                     parameter::pace(Pace::at_once)},
  });
}

}  // namespace tutti::coll
