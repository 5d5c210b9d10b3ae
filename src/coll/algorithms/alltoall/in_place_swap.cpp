// How libraries exchange in place with one spare block: a pair of ranks swap both their blocks
// before either turns to another. Pairs come in rank order, or by their distance round the ring.
// at least (p−1)(α + nβ/p).

#include "coll/algorithms/alltoall/family.hpp"

namespace tutti::coll {
namespace {

Schedule in_place_swap_alltoall(Peers peers, Blocks input, Blocks output,
                                Named<bool, "order"> by_distance, Named<Empty, "empty"> empty) {
  co_yield copy(input[peers.me()], output[peers.me()]);
  for (int step = 1; step < peers.size(); ++step) {
    const int offset = step % 2 == 1 ? (step + 1) / 2 : -step / 2;
    const Peer in_order = peers[step <= peers.me() ? step - 1 : step];
    const Peer from = by_distance ? peers.ahead(offset) : in_order;
    const Peer to = by_distance ? peers.behind(offset) : in_order;
    if (empty == Empty::sent || !output[from].empty()) co_yield post(receive(output[from], from));
    if (empty == Empty::sent || !input[to].empty()) co_yield post(send(input[to], to));
    co_yield wait_all();
  }
}

}  // namespace

void add_alltoall_in_place_swap(Registry& registry) {
  registry.add({
      .collectives = all_alltoalls(),
      .name = "in_place_swap",
      .run = in_place_swap_alltoall,
      .idea = "Each pair of ranks swaps its two blocks, one pair after another.",
      .cost = "at least (p−1)(α + nβ/p)",
      .parameters = {parameter::choice("order", {"ascending", "ring"},
                                       "whether partners are 0, 1, 2 … or r±1, r±2 …"),
                     parameter::empty_blocks(Empty::sent)},
  });
}

}  // namespace tutti::coll
