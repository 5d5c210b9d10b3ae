// Groups of 1, 2, 4 … neighbours swap their sums of all blocks but their own. That is nearly the
// whole vector in every round, but it keeps rank order on any number of ranks.
// ⌈log2 p⌉α + (⌈log2 p⌉ − 1 + 1/p)n(β+γ). Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/reduce_scatter/family.hpp"
#include "coll/shapes/hypercube.hpp"

namespace tutti::coll {
namespace {

Pieces all_but(const Blocks& blocks, int first, int length) {
  Pieces rest = blocks.range(0, first);
  rest += blocks.range(first + length, blocks.size());
  return rest;
}

Schedule doubling_reduce_scatter(Peers peers, Blocks sums) {
  const Buffer room = co_yield scratch(sums.count());
  for (int width = 1; width < peers.size(); width *= 2) {
    const int mine = peers.me() / width * width;
    const int theirs = mine ^ width;
    if (theirs >= peers.size()) continue;
    const Pieces wanted = all_but(sums, theirs, width);
    const Buffer operand = room.first(wanted.count());
    co_yield swap_with_sibling(peers, width, all_but(sums, mine, width), operand);
    co_yield combine(operand, wanted, theirs < mine ? Side::left : Side::right);
  }
}

}  // namespace

void add_reduce_scatter_recursive_doubling(Registry& registry) {
  registry.add({
      .collectives = both_reduce_scatters(),
      .name = "recursive_doubling",
      .run = on_a_copy<doubling_reduce_scatter>,
      .idea = "Groups of doubling size swap their sums of all blocks but their own.",
      .cost = "qα + (q−f)n(β+γ)",
      .reference = paper::mpich,
  });
}

}  // namespace tutti::coll
