// A reduce-scatter by recursive halving, nearest partner first, and an allgather that retraces it.
// Ranks beyond a power of k hand over their vector, whole or with the work shared, and sit out.
// 2⌈log_k p⌉α + (p−1)n(2β+γ)/p. Thakur, Rabenseifner and Gropp, 2005.

#include <algorithm>

#include "coll/algorithms/common.hpp"
#include "coll/shapes/collapse.hpp"
#include "coll/shapes/hypercube.hpp"

namespace tutti::coll {
namespace {

Schedule rabenseifner_allreduce(Peers peers, Buffer data, Named<int, "k"> k, Named<Cut, "cut"> cut,
                                Named<bool, "fold"> in_shares, Named<Empty, "empty"> empty) {
  if (data.empty() && empty == Empty::skipped) co_return;
  const int radix = std::clamp<int>(peers.size(), 2, k);
  const Collapse collapse = Collapse::to_power(
      peers, radix, in_shares ? Collapse::Keeper::first : Collapse::Keeper::last);
  const Peers active = collapse.active();
  if (in_shares)
    co_yield collapse.reduce_in_shares(data);
  else
    co_yield collapse.reduce(data);
  if (collapse.takes_part())
    co_yield allreduce_by(far_first_exchange(active, divide(data, active.size(), cut), radix),
                          empty);
  co_yield collapse.bcast(data);
}

}  // namespace

void add_allreduce_rabenseifner(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "rabenseifner",
      .run = rabenseifner_allreduce,
      .idea = "A reduce-scatter by recursive halving, then an allgather by recursive doubling.",
      .cost = "2q_k·α + fn(2β+γ)",
      .reference = paper::mpich,
      .parameters = {parameter::radix(2), parameter::cut(),
                     parameter::choice("fold", {"whole", "shared"},
                                       "how ranks that sit out hand over"),
                     parameter::empty_blocks(Empty::skipped)},
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
