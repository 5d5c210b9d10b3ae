// Inside the nodes, among them, and back. Only the leaders use the network.
// The sum of its levels. Luo et al., 2020.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/levels.hpp"

namespace tutti::coll {
namespace {

Schedule two_level_barrier(Peers peers, Context context, Named<Part, "inter"> inter,
                           Named<Part, "intra"> intra) {
  const Levels levels = levels_of(peers, context.layout().nodes());
  co_yield intra(levels.node);
  if (levels.leaders) co_yield inter(*levels.leaders);
  co_yield broadcast_down(binomial_tree(levels.node), Buffer{});
}

}  // namespace

void add_barrier_two_level(Registry& registry) {
  registry.add({
      .collectives = {Collective::barrier},
      .name = "two_level",
      .run = two_level_barrier,
      .idea = "The ranks of each node meet, then the nodes' leaders, which release their nodes.",
      .cost = "the sum of its levels",
      .reference = paper::han,
      .parameters = {parameter::part("inter", "dissemination", "the barrier among the leaders"),
                     parameter::part("intra", "dissemination", "the barrier inside a node")},
      .restrictions = {needs::whole_communicator},
  });
}

}  // namespace tutti::coll
