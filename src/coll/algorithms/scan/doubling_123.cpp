// An exscan that does not waste its first round. The second round sends the input along with the
// prefix, which makes prefixes of three inputs instead of two. For most numbers of ranks that wins
// back the round that the first shift costs.
// ⌈log2(4(p−1)/3)⌉(α + nδ). Träff, 2025.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/prefix.hpp"

namespace tutti::coll {
namespace {

Schedule doubling_123_exscan(Peers peers, Buffer input, Buffer output) {
  co_yield shift_up(peers, input, output, 1);

  const Buffer pair = co_yield scratch(input.count);
  const Buffer earlier = co_yield scratch(input.count);
  co_yield copy(input, pair);
  if (peers.me() >= 1) co_yield combine(output, pair, Side::left);
  co_yield shift_up(peers, pair, earlier, 2);
  if (peers.me() >= 2) co_yield combine(earlier, output, Side::left);

  co_yield double_prefixes(peers, output, 3, 1);
}

}  // namespace

void add_scan_doubling_123(Registry& registry) {
  registry.add({
      .collectives = {Collective::exscan},
      .name = "doubling_123",
      .run = doubling_123_exscan,
      .idea = "Prefixes go 1, 2, 3, 6, 12 … ranks ahead.",
      .cost = "⌈log2(4(p−1)/3)⌉(α + nδ)",
      .reference = paper::exclusive_prefix_sums,
  });
}

}  // namespace tutti::coll
