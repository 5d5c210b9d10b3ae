// In step s a rank swaps blocks with r xor s. On a hypercube or a full fat tree, no two messages of
// a step share a link.
// (p−1)(α + nβ/p). Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/alltoall/pairwise.hpp"

namespace tutti::coll {

void add_alltoall_pairwise_xor(Registry& registry) {
  registry.add({
      .collectives = all_alltoalls(),
      .name = "pairwise_xor",
      .run = pairwise_alltoall<flipped>,
      .idea = "In step s each rank swaps blocks with r xor s.",
      .cost = "(p−1)(α + nβ/p)",
      .reference = paper::mpich,
      .parameters = lockstep_parameters(),
      .restrictions = {needs::power_of_two},
      .fallback = "pairwise_shift",
  });
}

}  // namespace tutti::coll
