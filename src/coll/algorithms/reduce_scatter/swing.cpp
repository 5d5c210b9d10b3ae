// The partners are 1, −1, 3, −5 … ranks away, and each gets the blocks of the ranks that only it
// will reach. Of an odd number of ranks, one sits out.
// ⌈log2 p⌉α + (p−1)n(β+γ)/p. De Sensi et al., 2024.

#include "coll/shapes/swing.hpp"
#include "coll/algorithms/reduce_scatter/family.hpp"
#include "coll/shapes/collapse.hpp"

namespace tutti::coll {
namespace {

Schedule swing_reduce_scatter(Peers peers, Blocks sums) {
  const Collapse collapse = Collapse::to_even(peers);
  const Peers active = collapse.active();
  co_yield collapse.reduce(sums.whole());
  if (collapse.takes_part())
    co_yield reduce_scatter_by(swing_pattern(active, collapse.merged(sums), Swing(active.size())));
  co_yield collapse.scatter(sums);
}

}  // namespace

void add_reduce_scatter_swing(Registry& registry) {
  registry.add({
      .collectives = both_reduce_scatters(),
      .name = "swing",
      .run = on_a_copy<swing_reduce_scatter>,
      .idea = "Recursive halving with partners that swing from side to side, and so are nearer.",
      .cost = "qα + fn(β+γ)",
      .reference = paper::swing,
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
