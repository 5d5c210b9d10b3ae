// Every rank copies its own block, posts every receive and then every send, and waits for all.
// Empty blocks are skipped, so ranks that share no data do not wait for each other.
// α + (p−1)nβ/p.

#include "coll/algorithms/alltoall/family.hpp"
#include "coll/shapes/direct.hpp"

namespace tutti::coll {
namespace {

Schedule linear_alltoall(Peers peers, Blocks input, Blocks output, Named<Order, "order"> order,
                         Named<Empty, "empty"> empty) {
  co_yield copy(input[peers.me()], output[peers.me()]);
  co_yield exchange_with_all(peers, input, output, {.order = order, .empty = empty});
}

}  // namespace

void add_alltoall_linear(Registry& registry) {
  registry.add({
      .collectives = all_alltoalls(),
      .name = "linear",
      .run = linear_alltoall,
      .idea = "Every rank posts all its receives and sends at once.",
      .cost = "α + fnβ",
      .parameters = {parameter::send_order(), parameter::empty_blocks(Empty::skipped)},
  });
}

}  // namespace tutti::coll
