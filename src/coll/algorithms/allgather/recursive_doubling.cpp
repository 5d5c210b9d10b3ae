// In round s a rank swaps all that it holds with r xor 2^s. Where that rank does not exist, another
// of its group relays what it has received.
// ⌈log2 p⌉α + (p−1)nβ/p. Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/allgather/family.hpp"
#include "coll/shapes/hypercube.hpp"

namespace tutti::coll {

Schedule doubling_allgather(Peers peers, Shares shares) {
  for (int width = 1; width < peers.size(); width *= 2) {
    const int mine = peers.me() / width * width;
    const int theirs = mine ^ width;
    if (theirs >= peers.size()) continue;
    co_yield swap_with_sibling(peers, width, shares.range(mine, mine + width),
                               shares.range(theirs, theirs + width));
  }
}

namespace {

Schedule recursive_doubling_allgather(Peers peers, Blocks blocks) {
  return doubling_allgather(peers, blocks);
}

}  // namespace

void add_allgather_recursive_doubling(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "recursive_doubling",
      .run = recursive_doubling_allgather,
      .idea = "In round s each rank swaps all that it holds with r xor 2^s.",
      .cost = "qα + fnβ",
      .reference = paper::mpich,
  });
}

}  // namespace tutti::coll
