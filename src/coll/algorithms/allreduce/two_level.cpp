// Each node reduces to its leader, the leaders reduce among themselves, and each broadcasts in its
// node. With segments, the three stages work on successive ones at the same time.
// The sum of the levels. Luo et al., 2020.

#include <vector>

#include "coll/algorithms/allreduce/family.hpp"
#include "coll/shapes/levels.hpp"

namespace tutti::coll {
namespace {

Schedule two_level_allreduce(Peers peers, Buffer data, Context context, Named<Part, "inter"> inter,
                             Named<Part, "intra"> intra, Named<Part, "bcast"> bcast,
                             Named<Count, "segment"> segment) {
  const Levels levels = levels_of(peers, context.layout().nodes());
  const Blocks segments = segments_of(data, segment);
  const auto stage = [&](int number, int index) {
    if (index < 0 || index >= segments.size()) return idle();
    if (number == 0) return reduce_in_place(intra, levels.node, segments[index]);
    if (number == 2) return bcast(levels.node, segments[index]);
    return levels.leaders ? inter(*levels.leaders, segments[index]) : idle();
  };

  for (int tick = 0; tick < segments.size() + 2; ++tick) {
    if (segments.size() == 1) {
      co_yield stage(tick, 0);
      continue;
    }
    std::vector<Schedule> stages;
    stages.reserve(3);
    for (int number = 0; number < 3; ++number)
      stages.push_back(stage(number, tick - number));
    co_yield together(stages);
  }
}

}  // namespace

void add_allreduce_two_level(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "two_level",
      .run = two_level_allreduce,
      .idea = "Nodes reduce to their leaders, which reduce among themselves and broadcast.",
      .cost = "the sum of the levels",
      .reference = paper::han,
      .parameters = {parameter::part("inter", "recursive_doubling", "among the leaders"),
                     parameter::part("intra", Collective::reduce, "binomial", "to a node's leader"),
                     parameter::part("bcast", Collective::bcast, "binomial",
                                     "from a node's leader"),
                     parameter::segment()},
      .restrictions = {needs::commutative_or_consecutive_nodes},
  });
}

}  // namespace tutti::coll
