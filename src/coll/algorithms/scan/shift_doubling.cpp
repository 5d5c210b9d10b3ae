// A prefix of 2^s inputs joins the one that ends 2^s ranks earlier.
// q(α + nδ). Träff, 2025.

#include "coll/algorithms/scan/family.hpp"
#include "coll/shapes/prefix.hpp"

namespace tutti::coll {
namespace {

// An exscan is a scan of the inputs moved up by one rank, in which rank 0 has no part.
Schedule shift_doubling_scan(Peers peers, Buffer input, Buffer output, Context context) {
  if (is_inclusive(context)) {
    co_yield copy(input, output);
    co_yield double_prefixes(peers, output, 1, 0);
  } else {
    co_yield shift_up(peers, input, output, 1);
    co_yield double_prefixes(peers, output, 1, 1);
  }
}

}  // namespace

void add_scan_shift_doubling(Registry& registry) {
  registry.add({
      .collectives = {Collective::scan, Collective::exscan},
      .name = "shift_doubling",
      .run = shift_doubling_scan,
      .idea =
          "Each rank sends its prefix 1, 2, 4 … ranks ahead, and the prefixes double in length.",
      .cost = "q(α + nδ)",
      .reference = paper::exclusive_prefix_sums,
  });
}

}  // namespace tutti::coll
