// The binomial scatter in radix k: fewer rounds, and each block is forwarded less often.
// q_kα + fnβ.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule knomial_scatter(Peers peers, Blocks input, Buffer output, Named<int, "k"> k,
                         Named<bool, "numbering"> depth_first, Named<Pace, "pace"> pace) {
  Tree tree = depth_first ? depth_first_knomial_tree(peers, k) : knomial_tree(peers, k);
  return scatter_from_top(std::move(tree), input, output, pace);
}

}  // namespace

void add_scatter_knomial(Registry& registry) {
  registry.add({
      .collectives = {Collective::scatter},
      .name = "knomial",
      .run = knomial_scatter,
      .idea = "Each edge of a k-nomial tree carries the blocks of its subtree down as one message.",
      .cost = "q_kα + fnβ",
      .parameters = {parameter::radix(4), parameter::numbering(), parameter::pace(Pace::at_once)},
  });
}

}  // namespace tutti::coll
