// A chain inside each node, and two binary trees over the nodes, each on half of the channels.
// Chunks are reduced upwards while earlier ones come down.
// 2(g − 1 + log2 N)α + 2nβ, for N nodes of g GPUs. NCCL 2.30.

#include "coll/algorithms/nccl/family.hpp"

namespace tutti::coll {

Tree with_nodes(Tree tree, const Peers& heads, int which) {
  const Tree of_nodes = double_binary_trees(heads)[which];
  tree.parent = of_nodes.parent;
  tree.children.insert(tree.children.begin(), of_nodes.children.begin(), of_nodes.children.end());
  return tree;
}

Schedule stream_in_tree(Tree tree, Count units) {
  if (tree.parent) co_yield stream(units, *tree.parent);
  for (const Child& child : tree.children)
    co_yield stream(units, child);
}

namespace {

Schedule stream_up_and_down(Tree tree, Buffer data, GpuManner manner, Count chunk, Count timed) {
  const Flow flow{.pace = Pace::at_once, .window = 3};
  co_yield carry(manner, timed);
  co_yield stream_in_tree(tree, data.count - chunk);
  co_yield wait_all();
  co_yield reduce_up(tree, data, data, flow);
  co_yield broadcast_down(tree, data, flow);
}

Schedule nccl_tree_allreduce(Peers peers, Buffer data, Context context,
                             Named<GpuProtocol, "protocol"> protocol,
                             Named<int, "channels"> channels) {
  constexpr Count least_bytes = 16 << 10;
  const Layout& layout = context.layout();
  const int nodes = layout.nodes().size();
  const int ways = nccl::Way::count(layout);
  Division division(context, data.count, least_bytes, protocol, channels,
                    nodes > 1 ? 2 * ways : ways);
  if (nodes > 2) division.manner.duty = GpuDuty::tree;
  const int hops = layout.nodes().largest() + ceil_log2(nodes);

  return division.side_by_side([&](int index) {
    const nccl::Way way(layout, index % ways);
    Tree tree = chains(way.chain(peers), 1);
    const bool is_head = !tree.parent;
    if (is_head) tree = with_nodes(tree, way.heads(peers), index / ways);
    const Buffer part = data.split(division.strands)[index];
    const Count chunk = division.last_chunk(part.count, hops);
    // With LL, a GPU passes each word on as it comes. Only the NICs wait for a whole chunk.
    const bool cuts_through = protocol == GpuProtocol::ll && !is_head;
    return stream_up_and_down(tree, part, division.manner, chunk, cuts_through ? 0 : chunk);
  });
}

}  // namespace

void add_nccl_tree(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "nccl_tree",
      .run = nccl_tree_allreduce,
      .idea = "NCCL's chains inside nodes, under two binary trees over the nodes.",
      .cost = "2(g − 1 + log2 N)α + 2nβ, for N nodes of g GPUs",
      .reference = paper::nccl,
      .parameters = {parameter::protocol(), parameter::channels()},
      .restrictions = {needs::gpus, needs::commutative},
  });
}

}  // namespace tutti::coll
