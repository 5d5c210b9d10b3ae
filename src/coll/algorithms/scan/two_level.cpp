// Each node scans alone, and then learns the total of the nodes before it.

#include "coll/algorithms/scan/family.hpp"

namespace tutti::coll {
namespace {

// The last rank of a node ends up with the node's total, so it speaks for the node.
Schedule two_level_scan(Peers peers, Buffer input, Buffer output, Context context,
                        Named<Part, "inter"> inter, Named<Part, "intra"> intra,
                        Named<Part, "bcast"> spread) {
  const Partition& nodes = context.layout().nodes();
  const int node = nodes.part_of(peers.me());
  const int first = nodes.leader(node);
  const Peers local = peers.subset(nodes.size_of(node), peers.me() - first,
                                   [first](int index) { return first + index; });
  const Root last{local.size() - 1};
  const bool started = is_inclusive(context) || local.me() > 0;
  co_yield intra(local, input, output);

  const Buffer earlier = co_yield scratch(input.count);
  if (local.me() == last) {
    const Buffer total = co_yield scratch(input.count);
    co_yield copy(started ? output : input, total);
    if (started && !is_inclusive(context)) co_yield combine(input, total, Side::right);
    const Peers speakers =
        peers.subset(nodes.size(), node, [&nodes](int n) { return nodes.members(n).back(); });
    co_yield inter(speakers, total, earlier);
  }
  if (node == 0) co_return;
  co_yield spread(local, earlier, last);
  if (started)
    co_yield combine(earlier, output, Side::left);
  else
    co_yield copy(earlier, output);
}

}  // namespace

void add_scan_two_level(Registry& registry) {
  registry.add({
      .collectives = {Collective::scan, Collective::exscan},
      .name = "two_level",
      .run = two_level_scan,
      .idea = "A scan inside each node, an exscan of the nodes' totals, and a broadcast of its "
              "result inside each node.",
      .cost = "the sum of its levels",
      .parameters = {parameter::part("inter", Collective::exscan, "doubling_123",
                                     "the exscan among the nodes"),
                     parameter::part("intra", "shift_doubling", "the scan inside a node"),
                     parameter::part("bcast", Collective::bcast, "binomial",
                                     "the broadcast inside a node")},
      .restrictions = {needs::consecutive_nodes},
  });
}

}  // namespace tutti::coll
