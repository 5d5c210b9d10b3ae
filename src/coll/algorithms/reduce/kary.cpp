// A pipelined k-ary tree. Its subtrees are not consecutive ranks, so it loses their order.
// (h+S−1)(α + knδ/S).

#include <algorithm>

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule kary_reduce(Peers peers, Buffer input, Buffer output, Named<int, "k"> k,
                     Named<bool, "siblings"> strided, Named<Count, "segment"> segment) {
  Tree tree = strided ? strided_kary_tree(peers, k) : kary_tree(peers, k);
  std::ranges::reverse(tree.children);  // so that the first child is heard first
  return reduce_up(std::move(tree), input, output, {.segment = segment, .window = k});
}

}  // namespace

void add_reduce_kary(Registry& registry) {
  registry.add({
      .collectives = {Collective::reduce},
      .name = "kary",
      .run = kary_reduce,
      .idea = "Segments flow up a tree in which each rank has k children.",
      .cost = "(h+S−1)(α + knδ/S)",
      .parameters = {parameter::radix(2), parameter::siblings(), parameter::segment(64 << 10)},
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
