// Every rank sends its own block straight to every other, one at a time: to r+s in step s, or to r
// xor s.
// (p−1)(α + nβ/p).

#include "coll/algorithms/allgather/family.hpp"
#include "coll/shapes/direct.hpp"

namespace tutti::coll {
namespace {

Schedule pairwise_allgather(Peers peers, Blocks blocks, Named<bool, "partners"> by_xor) {
  for (int step = 1; step < peers.size(); ++step) {
    const Partners next = by_xor ? flipped(peers, step) : shifted(peers, step);
    co_yield exchange(send(blocks[peers.me()], next.to), receive(blocks[next.from], next.from));
  }
}

constexpr Restriction fitting_partners{
    "a power of two of ranks, for partners=xor", [](const Call& call, const Choice& choice) {
      return choice["partners"].number == 0 || is_power_of_two(call.peers.size());
    }};

}  // namespace

void add_allgather_pairwise(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "pairwise",
      .run = pairwise_allgather,
      .idea = "Every rank sends its block to one other rank after another.",
      .cost = "(p−1)(α + nβ/p)",
      .parameters = {parameter::choice("partners", {"shift", "xor"}, "r+s and r−s, or r xor s")},
      .restrictions = {fitting_partners},
      .fallback = "pairwise",
  });
}

}  // namespace tutti::coll
