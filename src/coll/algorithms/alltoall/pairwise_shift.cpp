// In step s a rank sends to r+s and receives from r−s, so each has one message going out and one
// coming in.
// (p−1)(α + nβ/p). Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/alltoall/pairwise.hpp"

namespace tutti::coll {

void add_alltoall_pairwise_shift(Registry& registry) {
  registry.add({
      .collectives = all_alltoalls(),
      .name = "pairwise_shift",
      .run = pairwise_alltoall<shifted>,
      .idea = "In step s each rank sends to r+s and receives from r−s.",
      .cost = "(p−1)(α + nβ/p)",
      .reference = paper::mpich,
      .parameters = lockstep_parameters(),
  });
}

}  // namespace tutti::coll
