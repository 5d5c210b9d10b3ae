// Small messages between two nodes share one latency, at the price of two local hops.
// 2 rounds inside the nodes and 1 on the network.

#include "coll/algorithms/common.hpp"
#include "coll/shapes/node_edges.hpp"

namespace tutti::coll {
namespace {

// The leader has a row of blocks for what leaves the node, and another for what enters it.
Schedule lead_node(Peers peers, NodeEdges out, NodeEdges in, Pieces own_input, Pieces own_output,
                   Count length) {
  const Buffer leaving = co_yield scratch(out.size() * length);
  const Buffer entering = co_yield scratch(in.size() * length);
  for (const Bundle& bundle : out.by_member(leaving)) {
    if (bundle.rank == peers.me())
      co_yield copy(own_input, bundle.data);
    else
      co_yield post(receive(bundle.data, peers[bundle.rank]));
  }
  co_yield wait_all();

  for (const Bundle& bundle : in.by_far_leader(entering))
    co_yield post(receive(bundle.data, peers[bundle.rank]));
  for (const Bundle& bundle : out.by_far_leader(leaving))
    co_yield post(send(bundle.data, peers[bundle.rank]));
  co_yield wait_all();

  for (const Bundle& bundle : in.by_member(entering)) {
    if (bundle.rank == peers.me())
      co_yield copy(bundle.data, own_output);
    else
      co_yield post(send(bundle.data, peers[bundle.rank]));
  }
  co_yield wait_all();
}

Schedule through_leader(Peer leader, Pieces input, Pieces output) {
  if (!input.empty()) co_yield send(input, leader);
  if (!output.empty()) co_yield receive(output, leader);
}

// Leaders must know the size of every block, so the v and w forms cannot do this.
Schedule node_aggregated(Peers peers, Blocks input, Blocks output, Context context) {
  const Surroundings& graph = *context.surroundings;
  if (input.count() + output.count() == 0) co_return;
  const Count length = input.size() > 0 ? input[0].count : output[0].count;
  std::vector<Edge> out = edges_out(graph, peers.me());
  std::vector<Edge> in = edges_in(graph, peers.me());
  const Pieces leaving = take_remote(out, input, graph, peers.me());
  const Pieces entering = take_remote(in, output, graph, peers.me());

  const int leader = leader_with_neighbors(graph, peers.me());
  Schedule remote = leader != peers.me()
                        ? through_leader(peers[leader], leaving, entering)
                        : lead_node(peers, NodeEdges::leaving(graph, leader),
                                    NodeEdges::entering(graph, leader), leaving, entering, length);
  co_yield together(exchange_along(peers, out, input, in, output), std::move(remote));
}

}  // namespace

void add_neighbor_node_aggregated(Registry& registry) {
  registry.add({
      .collectives = {Collective::neighbor_allgather, Collective::neighbor_alltoall},
      .name = "node_aggregated",
      .run = node_aggregated,
      .idea = "Leaders pack all that one node has for another into one message.",
      .cost = "2 rounds inside the nodes and 1 on the network",
      .restrictions = {needs::whole_graph},
      .fallback = "direct",
  });
}

}  // namespace tutti::coll
