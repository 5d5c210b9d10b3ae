// Recursive halving with the nearest partner first, which keeps rank order. It leaves a rank with
// the block whose number is its own read backwards: so the blocks are permuted first, or swapped
// last.
// ⌈log2 p⌉α + (p−1)n(β+γ)/p. Träff, 2005.

#include "coll/algorithms/reduce_scatter/family.hpp"
#include "coll/shapes/collapse.hpp"
#include "coll/shapes/digits.hpp"
#include "coll/shapes/hypercube.hpp"

namespace tutti::coll {
namespace {

// Each active rank has the results of its mirror image's run, and sends them to their owners.
Schedule swap_results(Peers peers, Collapse collapse, Blocks sums) {
  const int mirror = reverse_digits(collapse.active().me(), collapse.active().size());
  const Peer keeper = peers[collapse.keeper_of(mirror)];
  const Peer first = peers[collapse.first_of(mirror)];
  if (!collapse.takes_part()) {
    co_yield receive(sums[peers.me()], keeper);
    co_return;
  }
  if (first != keeper) co_yield send(sums[first], first);
  if (keeper != peers.me())
    co_yield exchange(send(sums[keeper], keeper), receive(sums[peers.me()], keeper));
}

Schedule butterfly_reduce_scatter(Peers peers, Blocks sums, Named<bool, "blocks"> swap_last) {
  const Collapse collapse = Collapse::to_power(peers);
  const int active = collapse.active().size();
  Shares shares = collapse.merged(sums);
  if (!swap_last) shares = shares.reordered([active](int i) { return reverse_digits(i, active); });

  co_yield collapse.reduce(sums.whole());
  if (collapse.takes_part())
    co_yield reduce_scatter_by(far_first_exchange(collapse.active(), shares));
  if (swap_last)
    co_yield swap_results(peers, collapse, sums);
  else
    co_yield collapse.scatter(sums);
}

}  // namespace

void add_reduce_scatter_butterfly(Registry& registry) {
  registry.add({
      .collectives = both_reduce_scatters(),
      .name = "butterfly",
      .run = on_a_copy<butterfly_reduce_scatter>,
      .idea = "Recursive halving with the nearest partner first, which keeps rank order.",
      .cost = "qα + fn(β+γ)",
      .reference = "Träff, An Improved Algorithm for (Non-commutative) Reduce-scatter with an "
                   "Application, EuroPVM/MPI, 2005",
      .parameters = {parameter::choice("blocks", {"permuted", "swapped"},
                                       "how results come to their owners")},
  });
}

}  // namespace tutti::coll
