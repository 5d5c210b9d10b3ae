// Every rank computes its prefix alone, from all the inputs below it: one round, p²/2 messages.
// α + (p−1)nδ.

#include "coll/algorithms/scan/family.hpp"
#include "coll/shapes/prefix.hpp"

namespace tutti::coll {
namespace {

Schedule direct_scan(Peers peers, Buffer input, Buffer output, Context context) {
  const Buffer room = co_yield scratch(peers.me() * input.count);
  const Blocks inbox = room.cut(peers.me(), input.count);
  for (int lower = 0; lower < peers.me(); ++lower)
    co_yield post(receive(inbox[lower], peers[lower]));
  for (int higher = peers.me() + 1; higher < peers.size(); ++higher)
    co_yield post(send(input, peers[higher]));
  co_yield wait_all();

  Prefix prefix(output);
  if (is_inclusive(context)) co_yield prefix.extend(input);
  for (int lower = peers.me() - 1; lower >= 0; --lower)
    co_yield prefix.extend(inbox[lower]);
}

}  // namespace

void add_scan_direct(Registry& registry) {
  registry.add({
      .collectives = {Collective::scan, Collective::exscan},
      .name = "direct",
      .run = direct_scan,
      .idea = "Every rank sends its input to all higher ranks.",
      .cost = "α + (p−1)nδ",
  });
}

}  // namespace tutti::coll
