// Swing's butterfly as a reduce-scatter, then a gather up the tree inside it. Both phases make
// their long hops while the messages are small.
// 2qα + fn(2β+γ). De Sensi et al., 2025.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/butterfly_tree.hpp"
#include "coll/shapes/collapse.hpp"
#include "coll/shapes/swing.hpp"

namespace tutti::coll {
namespace {

Schedule bine_reduce_scatter_gather(Peers peers, Buffer input, Buffer output) {
  Buffer data = output;
  if (peers.me() != 0) data = co_yield scratch(input.count);
  co_yield copy(input, data);

  const Collapse collapse = Collapse::to_power(peers, 2, Collapse::Keeper::first);
  co_yield collapse.reduce(data);
  if (!collapse.takes_part()) co_return;

  const Peers active = collapse.active();
  const Swing swing(active.size());
  const Pattern butterfly = bine_pattern(active, data.split(active.size()), swing);
  co_yield reduce_scatter_by(butterfly);
  co_yield gather_by(butterfly, swing.position(active.me()));
}

}  // namespace

void add_reduce_bine_reduce_scatter_gather(Registry& registry) {
  registry.add({
      .collectives = {Collective::reduce},
      .name = "bine_reduce_scatter_gather",
      .run = bine_reduce_scatter_gather,
      .idea = "Swing's steps leave each rank a piece of the result, and a Bine tree gathers the "
              "pieces.",
      .cost = "2qα + fn(2β+γ)",
      .reference = paper::bine,
      .restrictions = {needs::commutative},
  });
}

}  // namespace tutti::coll
