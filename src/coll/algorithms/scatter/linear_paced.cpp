// A flat tree with a brake. A send that blocks now and then keeps the root from burying its port in
// requests.
// ≤ (p−1)α + fnβ.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule linear_paced_scatter(Peers peers, Root root, Blocks input, Buffer output,
                              Named<int, "window"> window) {
  if (peers.me() != root) {
    co_yield receive(output, peers[root]);
    co_return;
  }
  co_yield copy(input[root], output);
  for (int other = 0; other < peers.size(); ++other) {
    if (other == root) continue;
    const Ticket ticket = co_yield post(send(input[other], peers[other]));
    if (window > 0 && other % window == 0) co_yield wait(ticket);
  }
  co_yield wait_all();
}

}  // namespace

void add_scatter_linear_paced(Registry& registry) {
  registry.add({
      .collectives = {Collective::scatter, Collective::scatterv},
      .name = "linear_paced",
      .run = linear_paced_scatter,
      .idea = "The root sends every block straight to its rank, and waits for every w-th send.",
      .cost = "≤ (p−1)α + fnβ",
      .parameters = {parameter::integer("window", 8, 0, 1 << 30,
                                        "one send in so many blocks; 0 for none")},
  });
}

}  // namespace tutti::coll
