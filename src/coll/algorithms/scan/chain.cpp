// The sequential scan, pipelined: the fewest operations, and the most rounds.
// (p+S−2)(α + nδ/S).

#include "coll/algorithms/scan/family.hpp"

namespace tutti::coll {
namespace {

Schedule chain_scan(Peers peers, Buffer input, Buffer output, Context context,
                    Named<Count, "segment"> segment) {
  const Buffer spare = co_yield scratch(input.count);
  const Blocks before = segments_of(is_inclusive(context) ? spare : output, segment);
  const Buffer running = is_inclusive(context) ? output : spare;
  co_yield copy(input, running);

  const Blocks through = segments_of(running, segment);
  for (int index = 0; index < through.size(); ++index) {
    if (peers.me() > 0) {
      co_yield receive(before[index], peers.behind(1));
      co_yield combine(before[index], through[index], Side::left);
    }
    co_yield wait_all();
    if (peers.me() + 1 < peers.size()) co_yield post(send(through[index], peers.ahead(1)));
  }
  co_yield wait_all();
}

}  // namespace

void add_scan_chain(Registry& registry) {
  registry.add({
      .collectives = {Collective::scan, Collective::exscan},
      .name = "chain",
      .run = chain_scan,
      .idea =
          "Each rank takes the prefix from the rank before it, adds its input, and passes it on.",
      .cost = "(p+S−2)(α + nδ/S)",
      .parameters = {parameter::segment(64 << 10)},
  });
}

}  // namespace tutti::coll
