// Swing's reduce-scatter backwards: the partners come closer, … −5, 3, −1, 1 ranks away, as the
// data double. Of an odd number of ranks, one sits out.
// ⌈log2 p⌉α + (p−1)nβ/p. De Sensi et al., 2024.

#include "coll/shapes/swing.hpp"
#include "coll/algorithms/allgather/family.hpp"
#include "coll/shapes/collapse.hpp"

namespace tutti::coll {
namespace {

Schedule swing_allgather(Peers peers, Blocks blocks) {
  const Collapse collapse = Collapse::to_even(peers);
  const Peers active = collapse.active();
  co_yield collapse.gather(blocks);
  if (collapse.takes_part())
    co_yield allgather_by(swing_pattern(active, collapse.merged(blocks), Swing(active.size())));
  co_yield collapse.bcast(blocks.range(0, blocks.size()));
}

}  // namespace

void add_allgather_swing(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "swing",
      .run = swing_allgather,
      .idea = "Recursive doubling with partners that swing from side to side, and so are nearer.",
      .cost = "qα + fnβ",
      .reference = paper::swing,
  });
}

}  // namespace tutti::coll
