// A rank gives r xor d the half of the remaining blocks that lies on that side, for d = p/2 … 1. In
// radix k it keeps one part in k. Ranks beyond a power of k sit out.
// ⌈log_k p⌉α + (p−1)n(β+γ)/p. Thakur, Rabenseifner and Gropp, 2005.

#include <algorithm>

#include "coll/algorithms/reduce_scatter/family.hpp"
#include "coll/shapes/collapse.hpp"
#include "coll/shapes/hypercube.hpp"

namespace tutti::coll {
namespace {

Schedule recursive_halving(Peers peers, Blocks sums, Named<int, "k"> k,
                           Named<Empty, "empty"> empty) {
  if (sums.count() == 0 && empty == Empty::skipped) co_return;
  const int radix = std::clamp<int>(peers.size(), 2, k);
  const Collapse collapse = Collapse::to_power(peers, radix);
  co_yield collapse.reduce(sums.whole());
  if (collapse.takes_part())
    co_yield reduce_scatter_by(near_first_exchange(collapse.active(), collapse.merged(sums), radix),
                               empty);
  co_yield collapse.scatter(sums, empty);
}

}  // namespace

void add_reduce_scatter_recursive_halving(Registry& registry) {
  registry.add({
      .collectives = both_reduce_scatters(),
      .name = "recursive_halving",
      .run = on_a_copy<recursive_halving>,
      .idea = "Each rank gives half of what is left to a partner ever nearer.",
      .cost = "q_k·α + fn(β+γ)",
      .reference = paper::mpich,
      .parameters = {parameter::radix(2), parameter::empty_blocks(Empty::skipped)},
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
