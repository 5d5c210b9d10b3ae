// Every rank sends its own block straight to every other, all at once.
// α + (p−1)nβ/p.

#include "coll/shapes/direct.hpp"
#include "coll/algorithms/allgather/family.hpp"

namespace tutti::coll {
namespace {

Schedule direct_allgather(Peers peers, Blocks blocks, Named<Order, "order"> order) {
  const Shares own = repeated(blocks[peers.me()], peers.size());
  return exchange_with_all(peers, own, blocks, {.order = order});
}

}  // namespace

void add_allgather_direct(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "direct",
      .run = direct_allgather,
      .idea = "Every rank sends its block to everyone at once.",
      .cost = "α + fnβ",
      .parameters = {parameter::send_order()},
  });
}

}  // namespace tutti::coll
