// A flat tree, in and out. Rank 0 leaves one message before the others.
// 2α, and 2(p−1) messages at rank 0.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule linear_barrier(Peers peers) {
  if (peers.me() != 0) {
    co_yield send(Buffer{}, peers[0]);
    co_yield receive(Buffer{}, peers[0]);
    co_return;
  }
  for (int other = 1; other < peers.size(); ++other)
    co_yield post(receive(Buffer{}, peers[other]));
  co_yield wait_all();
  for (int other = 1; other < peers.size(); ++other)
    co_yield post(send(Buffer{}, peers[other]));
  co_yield wait_all();
}

}  // namespace

void add_barrier_linear(Registry& registry) {
  registry.add({
      .collectives = {Collective::barrier},
      .name = "linear",
      .run = linear_barrier,
      .idea = "All report to rank 0, which then releases them.",
      .cost = "2α, and 2(p−1) messages at rank 0",
  });
}

}  // namespace tutti::coll
