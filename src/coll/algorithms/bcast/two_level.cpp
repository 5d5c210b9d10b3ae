// Among the nodes, then inside them. The data enter each node once. While one segment crosses the
// network, the one before it spreads inside the nodes.
// The sum of its levels. Luo et al., 2020.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/levels.hpp"

namespace tutti::coll {
namespace {

Schedule two_level_bcast(Peers peers, Buffer data, Context context, Named<Part, "inter"> inter,
                         Named<Part, "intra"> intra, Named<Count, "segment"> segment) {
  const Levels levels = levels_of(peers, context.layout().nodes());
  const Blocks segments = segments_of(data, segment);
  const auto among_leaders = [&](int index) {
    return levels.leaders ? inter(*levels.leaders, segments[index]) : idle();
  };
  const auto inside_node = [&](int index) { return intra(levels.node, segments[index]); };
  co_yield pipeline(segments.size(), among_leaders, inside_node);
}

}  // namespace

void add_bcast_two_level(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "two_level",
      .run = two_level_bcast,
      .idea = "A broadcast among one leader of each node, then one inside each node.",
      .cost = "the sum of its levels",
      .reference = paper::han,
      .parameters = {parameter::part("inter", "binomial", "the broadcast among the leaders"),
                     parameter::part("intra", "binomial", "the broadcast inside a node"),
                     parameter::segment()},
      .restrictions = {needs::whole_communicator},
  });
}

}  // namespace tutti::coll
