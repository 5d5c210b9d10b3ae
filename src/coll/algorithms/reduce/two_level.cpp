// Inside the nodes, then among them. One vector leaves each node. While a segment crosses the
// network, the nodes reduce the next.
// The sum of its levels. Luo et al., 2020.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/levels.hpp"

namespace tutti::coll {
namespace {

Schedule two_level_reduce(Peers peers, Buffer input, Buffer output, Context context,
                          Named<Part, "inter"> inter, Named<Part, "intra"> intra,
                          Named<Count, "segment"> segment) {
  const Levels levels = levels_of(peers, context.layout().nodes());
  Buffer node_total;
  if (levels.leaders) node_total = co_yield scratch(input.count);

  const Blocks own = segments_of(input, segment);
  const Blocks partial = node_total.cut(own.size(), own[0].count);
  const Blocks total = output.cut(own.size(), own[0].count);
  const auto inside_node = [&](int index) {
    return intra(levels.node, own[index], partial[index]);
  };
  const auto among_leaders = [&](int index) {
    return levels.leaders ? inter(*levels.leaders, partial[index], total[index]) : idle();
  };
  co_yield pipeline(own.size(), inside_node, among_leaders);
}

}  // namespace

void add_reduce_two_level(Registry& registry) {
  registry.add({
      .collectives = {Collective::reduce},
      .name = "two_level",
      .run = two_level_reduce,
      .idea = "A reduction inside each node, then one among the nodes' leaders.",
      .cost = "the sum of its levels",
      .reference = paper::han,
      .parameters = {parameter::part("inter", "binomial", "the reduction among the leaders"),
                     parameter::part("intra", "binomial", "the reduction inside a node"),
                     parameter::segment()},
      .restrictions = {needs::commutative_or_consecutive_nodes},
  });
}

}  // namespace tutti::coll
