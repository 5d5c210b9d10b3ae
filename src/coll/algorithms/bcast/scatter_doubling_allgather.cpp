// A tree scatter, then an allgather by recursive doubling: the ring's bytes in few rounds.
// 2q_kα + 2fnβ. Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/collapse.hpp"
#include "coll/shapes/hypercube.hpp"

namespace tutti::coll {
namespace {

Schedule doubling_with_relays(Peers peers, Tree tree, Blocks pieces) {
  co_yield scatter_down(std::move(tree), pieces, peers.me(), Pace::in_turn, Empty::skipped);
  co_yield doubling_allgather(peers, pieces);
}

Schedule exchange_collapsed(Peers peers, Tree tree, Blocks pieces, int k) {
  co_yield scatter_down(std::move(tree), pieces, peers.me(), Pace::at_once);
  const Collapse collapse = Collapse::to_power(peers, k);
  co_yield collapse.gather(pieces);
  if (collapse.takes_part())
    co_yield allgather_by(near_first_exchange(collapse.active(), collapse.merged(pieces), k));
  co_yield collapse.bcast(pieces.whole());
}

// Only in radix 2 can ranks without a partner be served by relays. That form numbers the pieces
// from the root, and the other from rank 0.
Schedule scatter_doubling_allgather(Peers peers, Root root, Buffer data, Named<int, "k"> k,
                                    Named<bool, "numbering"> depth_first,
                                    Named<bool, "extra"> collapsed) {
  if (data.empty()) co_return;
  const Blocks pieces = data.cut(peers.size(), ceil_div(data.count, peers.size()));
  const Peers from_root = peers.from(root);
  Tree tree = depth_first ? depth_first_knomial_tree(from_root, k) : knomial_tree(from_root, k);
  if (k == 2 && !collapsed)
    co_yield doubling_with_relays(from_root, std::move(tree), pieces);
  else
    co_yield exchange_collapsed(peers, std::move(tree), pieces, k);
}

}  // namespace

void add_bcast_scatter_doubling_allgather(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "scatter_doubling_allgather",
      .run = scatter_doubling_allgather,
      .idea = "A k-nomial tree scatters the data, and ranks then swap all that they have at "
              "growing distances.",
      .cost = "2q_kα + 2fnβ",
      .reference = paper::mpich,
      .parameters = {parameter::radix(2), parameter::numbering(),
                     parameter::choice("extra", {"relayed", "folded"},
                                       "how ranks beyond a power of two are served")},
  });
}

}  // namespace tutti::coll
