// Segments are reduced up a tree, and the result comes down the same tree.
// about 2(h+S)(α + kn(β+γ)/S), for S segments and depth h.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule tree_allreduce(Peers peers, Buffer data, Named<bool, "shape"> kary, Named<int, "k"> k,
                        Named<Count, "segment"> segment) {
  const Tree tree = kary ? kary_tree(peers, k) : knomial_tree(peers, k);
  co_yield reduce_up(tree, data, data, {.segment = segment, .window = k});
  co_yield broadcast_down(tree, data, {.segment = segment, .pace = Pace::at_once});
}

constexpr Restriction commutative_if_kary{"a commutative operation, for shape=kary",
                                          [](const Call& call, const Choice& choice) {
                                            return call.commutative || choice["shape"].number == 0;
                                          }};

}  // namespace

void add_allreduce_tree(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "tree",
      .run = tree_allreduce,
      .idea = "Segments go up a tree and down again.",
      .cost = "about 2(h+S)(α + kn(β+γ)/S), for S segments and depth h",
      .parameters = {parameter::choice("shape", {"knomial", "kary"}, "of the tree"),
                     parameter::radix(2), parameter::segment()},
      .restrictions = {commutative_if_kary},
      .fallback = "tree",
  });
}

}  // namespace tutti::coll
