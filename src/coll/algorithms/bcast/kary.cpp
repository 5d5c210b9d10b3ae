// A pipelined k-ary tree. No rank sends more than k copies, so unlike a k-nomial tree this one
// gains from segments.
// (h+S−1)(α + knβ/S).

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule kary_bcast(Peers peers, Buffer data, Named<int, "k"> k, Named<bool, "siblings"> strided,
                    Named<Count, "segment"> segment, Named<Pace, "pace"> pace) {
  Tree tree = strided ? strided_kary_tree(peers, k) : kary_tree(peers, k);
  return broadcast_down(std::move(tree), data, {segment, pace});
}

}  // namespace

void add_bcast_kary(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "kary",
      .run = kary_bcast,
      .idea = "Segments flow down a tree in which each rank has k children.",
      .cost = "(h+S−1)(α + knβ/S)",
      .parameters = {parameter::radix(2), parameter::siblings(), parameter::segment(64 << 10),
                     parameter::pace(Pace::at_once)},
  });
}

}  // namespace tutti::coll
