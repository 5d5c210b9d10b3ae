// A scatter down the tree inside Swing's butterfly, then the butterfly as an allgather. Both phases
// make their long hops while the messages are small.
// 2qα + 2fnβ. De Sensi et al., 2025.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/butterfly_tree.hpp"
#include "coll/shapes/collapse.hpp"
#include "coll/shapes/swing.hpp"

namespace tutti::coll {
namespace {

Schedule bine_scatter_allgather(Peers peers, Buffer data) {
  const Collapse collapse = Collapse::to_power(peers, 2, Collapse::Keeper::first);
  if (collapse.takes_part()) {
    const Peers active = collapse.active();
    const Swing swing(active.size());
    const Pattern butterfly = bine_pattern(active, data.split(active.size()), swing);
    co_yield scatter_by(butterfly, swing.position(active.me()));
    co_yield allgather_by(butterfly);
  }
  co_yield collapse.bcast(data);
}

}  // namespace

void add_bcast_bine_scatter_allgather(Registry& registry) {
  registry.add({
      .collectives = {Collective::bcast},
      .name = "bine_scatter_allgather",
      .run = bine_scatter_allgather,
      .idea = "A Bine tree scatters the data, nearest rank first, and Swing's steps gather them "
              "everywhere.",
      .cost = "2qα + 2fnβ",
      .reference = paper::bine,
  });
}

}  // namespace tutti::coll
