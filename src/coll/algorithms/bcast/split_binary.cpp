// Each subtree of a binary tree gets only half of the data, and one swap makes up the rest.
// (h+S−1)(α + nβ/S) + α + nβ/2.

#include <algorithm>

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule feed_both_subtrees(Peers peers, Blocks left, Blocks right) {
  for (int index = 0; index < left.size(); ++index) {
    co_yield send(left[index], peers[1]);
    if (index < right.size() && peers.size() > 2) co_yield send(right[index], peers[2]);
  }
}

// With strided siblings the left subtree has the odd ranks and the right one the even ranks, so the
// other half is always next door.
Schedule split_binary_bcast(Peers peers, Buffer data, Named<Count, "segment"> segment) {
  const Blocks halves = data.split(2);
  const int last = peers.size() - 1;
  if (last == 0 || halves[1].count < std::max<Count>(segment, 1)) {
    co_yield broadcast_down(chains(peers, 1), data, {segment, Pace::at_once});
  } else if (peers.me() == 0) {
    co_yield feed_both_subtrees(peers, segments_of(halves[0], segment),
                                segments_of(halves[1], segment));
    if (last % 2 == 1) co_yield send(halves[1], peers[last]);
  } else {
    const int side = 1 - peers.me() % 2;
    const Peer partner = peers.ahead(side == 0 ? 1 : -1);
    co_yield broadcast_down(strided_kary_tree(peers, 2), halves[side], {segment, Pace::in_turn, 2});
    if (partner != 0) co_yield post(send(halves[side], partner));
    co_yield receive(halves[1 - side], partner);
    co_yield wait_all();
  }
}

}  // namespace

void add_bcast_split_binary(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "split_binary",
      .run = split_binary_bcast,
      .idea = "One half goes down each subtree of a binary tree, and then neighbours swap halves; "
              "data too short to halve go down a chain.",
      .cost = "(h+S−1)(α + nβ/S) + α + nβ/2",
      .parameters = {parameter::segment()},
  });
}

}  // namespace tutti::coll
