// A flat tree: one round, but the root's port carries every copy.
// α + (p−1)nβ.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule linear_bcast(Peers peers, Root root, Buffer data) {
  if (peers.me() != root) {
    co_yield receive(data, peers[root]);
    co_return;
  }
  for (int other = 0; other < peers.size(); ++other)
    if (other != root) co_yield post(send(data, peers[other]));
  co_yield wait_all();
}

}  // namespace

void add_bcast_linear(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "linear",
      .run = linear_bcast,
      .idea = "The root sends to everyone at once.",
      .cost = "α + (p−1)nβ",
  });
}

}  // namespace tutti::coll
