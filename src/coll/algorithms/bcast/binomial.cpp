// Every rank that has the data passes them to one that has not. Serving the farthest rank first
// leaves the most messages, those of the last round, to neighbours.
// q(α + nβ). Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule binomial_bcast(Peers peers, Buffer data, Named<bool, "first"> near_first,
                        Named<Count, "segment"> segment, Named<Pace, "pace"> pace) {
  Tree tree = near_first ? near_first_knomial_tree(peers, 2) : binomial_tree(peers);
  return broadcast_down(std::move(tree), data, {segment, pace});
}

}  // namespace

void add_bcast_binomial(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "binomial",
      .run = binomial_bcast,
      .idea = "The ranks that have the data double in each round.",
      .cost = "q(α + nβ)",
      .reference = paper::mpich,
      .parameters = {parameter::choice("first", {"far", "near"},
                                       "which rank a holder serves first"),
                     parameter::segment(), parameter::pace(Pace::in_turn)},
  });
}

}  // namespace tutti::coll
