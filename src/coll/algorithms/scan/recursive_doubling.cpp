// A butterfly. Groups of 1, 2, 4 … consecutive ranks merge in pairs, and every rank knows its
// group's total.
// q(α + nβ + 2nγ).

#include "coll/algorithms/scan/family.hpp"
#include "coll/shapes/prefix.hpp"

namespace tutti::coll {
namespace {

Schedule recursive_doubling_scan(Peers peers, Buffer input, Buffer output, Context context) {
  const Buffer ours = co_yield scratch(input.count);
  const Buffer theirs = co_yield scratch(input.count);
  co_yield copy(input, ours);
  Prefix prefix(output);
  if (is_inclusive(context)) co_yield prefix.extend(input);

  for (int width = 1; width < peers.size(); width *= 2) {
    const int partner = peers.me() ^ width;
    if (partner >= peers.size()) continue;
    co_yield exchange(send(ours, peers[partner]), receive(theirs, peers[partner]));
    co_yield combine(theirs, ours, partner < peers.me() ? Side::left : Side::right);
    if (partner < peers.me()) co_yield prefix.extend(theirs);
  }
}

}  // namespace

void add_scan_recursive_doubling(Registry& registry) {
  registry.add({
      .collectives = {Collective::scan, Collective::exscan},
      .name = "recursive_doubling",
      .run = recursive_doubling_scan,
      .idea = "Ranks swap their groups' totals at doubling distances, and a lower group's total "
              "also joins the prefix.",
      .cost = "q(α + nβ + 2nγ)",
  });
}

}  // namespace tutti::coll
