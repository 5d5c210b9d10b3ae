// The k ranks that differ in one digit swap all that they hold. Starting with the highest digit
// sends the longest messages the shortest way; a first swap puts the blocks where they then adjoin.
// ⌈log_k p⌉α + (p−1)nβ/p. Sack et al., 2012.

#include <algorithm>

#include "coll/algorithms/allgather/family.hpp"
#include "coll/shapes/collapse.hpp"
#include "coll/shapes/digits.hpp"
#include "coll/shapes/hypercube.hpp"

namespace tutti::coll {
namespace {

Schedule far_first_allgather(Peers peers, Shares shares, int radix) {
  const Peer mirror = peers[reverse_digits(peers.me(), peers.size(), radix)];
  if (mirror != peers.me())
    co_yield exchange(send(shares[peers.me()], mirror), receive(shares[mirror], mirror));
  co_yield allgather_by(far_first_exchange(peers, shares, radix));
}

Schedule recursive_exchange_allgather(Peers peers, Blocks blocks, Named<int, "k"> k,
                                      Named<bool, "first"> far_first) {
  const int radix = std::clamp<int>(peers.size(), 2, k);
  const Collapse collapse = Collapse::to_power(peers, radix);
  co_yield collapse.gather(blocks);
  if (collapse.takes_part()) {
    if (far_first)
      co_yield far_first_allgather(collapse.active(), collapse.merged(blocks), radix);
    else
      co_yield allgather_by(near_first_exchange(collapse.active(), collapse.merged(blocks), radix));
  }
  co_yield collapse.bcast(blocks.range(0, blocks.size()));
}

}  // namespace

void add_allgather_recursive_exchange(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "recursive_exchange",
      .run = recursive_exchange_allgather,
      .idea = "The k ranks that differ in one digit swap all that they hold.",
      .cost = "q_k·α + fnβ",
      .reference = "Sack et al., Faster Topology-aware Collective Algorithms through Non-minimal "
                   "Communication, 2012",
      .parameters = {parameter::radix(2),
                     parameter::choice("first", {"near", "far"}, "which partners come first")},
  });
}

}  // namespace tutti::coll
