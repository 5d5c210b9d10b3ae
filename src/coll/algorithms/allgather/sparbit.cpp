// Every block goes down a binomial tree of its own, longest hop first: the distance halves as the
// data double. Each block is a message, since those of a round do not adjoin.
// ⌈log2 p⌉α + (p−1)nβ/p. Loch and Koslovski, 2021.

#include "coll/algorithms/allgather/family.hpp"

namespace tutti::coll {
namespace {

Schedule sparbit_allgather(Peers peers, Blocks blocks) {
  for (int hop = ceil_power_of_two(peers.size()) / 2; hop > 0; hop /= 2) {
    for (int back = 0; back + hop < peers.size(); back += 2 * hop) {
      co_yield post(send(blocks[peers.behind(back)], peers.ahead(hop)));
      co_yield post(receive(blocks[peers.behind(back + hop)], peers.behind(hop)));
    }
    co_yield wait_all();
  }
}

}  // namespace

void add_allgather_sparbit(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "sparbit",
      .run = sparbit_allgather,
      .idea = "Bruck's algorithm with the longest hop first, when there is least to send.",
      .cost = "qα + fnβ",
      .reference = "Loch and Koslovski, Sparbit: a New Logarithmic-cost and Data Locality-aware "
                   "MPI Allgather Algorithm, arXiv:2109.08751",
  });
}

}  // namespace tutti::coll
