// A binomial tree that grows to both sides. Hops of … 11, 5, 3, 1, 1 ranks instead of … 16, 8, 4,
// 2, 1 leave a switch or a group less often.
// q(α + nβ). De Sensi et al., 2025.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule bine_tree_bcast(Peers peers, Buffer data, Named<Count, "segment"> segment) {
  return broadcast_down(bine_tree(peers), data, {segment});
}

}  // namespace

void add_bcast_bine_tree(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "bine_tree",
      .run = bine_tree_bcast,
      .idea = "A binomial tree on ranks written in base −2, whose hops are a third shorter.",
      .cost = "q(α + nβ)",
      .reference = paper::bine,
      .parameters = {parameter::segment()},
  });
}

}  // namespace tutti::coll
