// Whole send buffers travel round the ring, and each rank picks its block out of those that pass.
// Only neighbours talk, at p times the bytes.
// (p−1)(α + nβ).

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule ring_forward_alltoall(Peers peers, Blocks input, Blocks output) {
  const Buffer room = co_yield scratch(2 * input.count());
  co_yield copy(input[peers.me()], output[peers.me()]);
  Buffer passing = input.whole();
  Repetition loop(peers, peers.size() - 1);
  for (int step = 1; step <= loop.rounds; ++step) {
    const Buffer next = room.split(2)[step % 2];
    co_yield exchange(send(passing, peers.ahead(1)), receive(next, peers.behind(1)));
    co_yield copy(next.split(peers.size())[peers.me()], output[peers.behind(step)]);
    passing = next;
    co_yield end_of_round(loop);
  }
}

}  // namespace

void add_alltoall_ring_forward(Registry& registry) {
  registry.add({
      .collectives = {Collective::alltoall},
      .name = "ring_forward",
      .run = ring_forward_alltoall,
      .idea = "Whole send buffers travel round the ring.",
      .cost = "(p−1)(α + nβ)",
  });
}

}  // namespace tutti::coll
