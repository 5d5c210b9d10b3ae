// Ranks pair up and swap their blocks. Then each swaps with its left and right neighbour in turn,
// passing on the pair of blocks that it received last.
// (p/2)α + (p−1)nβ/p. Chen et al., 2005.

#include "coll/algorithms/allgather/family.hpp"

namespace tutti::coll {
namespace {

Schedule neighbor_exchange_allgather(Peers peers, Blocks blocks) {
  const Peer mate = peers[peers.me() ^ 1];
  co_yield exchange(send(blocks[peers.me()], mate), receive(blocks[mate], mate));

  const int own_pair = peers.me() / 2 * 2;
  int newest = own_pair;
  for (int step = 1; step < peers.size() / 2; ++step) {
    const int side = (peers.me() + step) % 2 == 0 ? 1 : -1;
    const int next = own_pair + side * 2 * ((step + 1) / 2);
    co_yield exchange(send(blocks.arc(newest, 2), peers.ahead(side)),
                      receive(blocks.arc(next, 2), peers.ahead(side)));
    newest = next;
  }
}

}  // namespace

void add_allgather_neighbor_exchange(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "neighbor_exchange",
      .run = neighbor_exchange_allgather,
      .idea = "Each rank swaps two blocks with its left and right neighbour in turn.",
      .cost = "(p/2)α + fnβ",
      .reference = "Chen et al., Performance Evaluation of Allgather Algorithms on Terascale Linux "
                   "Cluster with Fast Ethernet, HPC Asia, 2005",
      .restrictions = {needs::even_ranks},
      .fallback = "ring",
  });
}

}  // namespace tutti::coll
