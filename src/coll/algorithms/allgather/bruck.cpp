// A rank holds the blocks from its own on. In round s it sends them to r − j·k^s for j = 1 … k−1,
// which makes k times as many. Blocks arrive in their final place, or else in a staged row that
// starts with the rank's own and is rotated at the end. ⌈log_k p⌉α + (p−1)nβ/p. Bruck et al., 1997.

#include <algorithm>

#include "coll/algorithms/allgather/family.hpp"
#include "coll/shapes/digits.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {

Pattern bruck_pattern(Peers peers, Shares shares, int radix) {
  return {peers.me(), ceil_log(peers.size(), radix), [=](int step, Round& round) {
            const int held = power(radix, step);
            for (int hop = held; hop < peers.size() && hop / held < radix; hop += held) {
              const int length = std::min(held, peers.size() - hop);
              round.send(shares.arc(peers.me(), length), peers.behind(hop));
              round.receive(shares.arc(peers.me() + hop, length), peers.ahead(hop));
            }
          }};
}

namespace {

Schedule staged_bruck_allgather(Peers peers, Blocks blocks, int radix) {
  const int me = peers.me(), size = peers.size();
  const Buffer room = co_yield scratch(blocks.count());
  const Blocks row = packed_like(blocks.from(me), room);
  co_yield copy(blocks[me], row[0]);
  co_yield allgather_by(bruck_pattern(peers, row.from((size - me) % size), radix));
  co_yield copy(row.range(1, size), blocks.arc(me + 1, size - 1));
}

Schedule bruck_allgather(Peers peers, Blocks blocks, Named<int, "k"> radix,
                         Named<Buffers, "buffers"> buffers) {
  if (buffers == Buffers::staged) return staged_bruck_allgather(peers, blocks, radix);
  return allgather_by(bruck_pattern(peers, blocks, radix));
}

}  // namespace

void add_allgather_bruck(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "bruck",
      .run = bruck_allgather,
      .idea = "In round s each rank sends all that it holds to the ranks j·k^s behind.",
      .cost = "q_k·α + fnβ",
      .reference = paper::bruck,
      .parameters = {parameter::radix(2), parameter::buffers()},
  });
}

}  // namespace tutti::coll
