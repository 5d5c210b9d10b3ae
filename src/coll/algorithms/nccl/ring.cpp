// Each channel's ring visits all the GPUs of a node, and leaves it by a rail of its own. Broadcast
// and reduce use it as a pipelined chain.
// (p−1)(α + nβ/p), twice for allreduce. NCCL 2.30.

#include "coll/algorithms/nccl/family.hpp"
#include "coll/registry/collectives.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {
namespace {

using Protocol = Named<GpuProtocol, "protocol">;
using Channels = Named<int, "channels">;

// Runs `strand(ring, division, index)` for each strand of a call that has so many units in all.
Schedule on_rings(const Peers& peers, const Context& context, Count units, GpuProtocol protocol,
                  int channels, const auto& strand) {
  constexpr Count least_bytes = 8 << 10;
  const Layout& layout = context.layout();
  const Division division(context, units, least_bytes, protocol, channels,
                          nccl::Way::count(layout));
  return division.side_by_side(
      [&](int index) { return strand(nccl::Way(layout, index).ring(peers), division, index); });
}

// It waits for this stream alone.
Schedule while_streaming(step::Stream stream) {
  co_yield stream;
  co_yield wait_all();
}

// In a trip round the ring, each rank waits for a chain of p - 1 hops. Without data one such chain
// gives the time, with a message for each rank in place of p - 1.
Schedule one_chain_for_all(Peers ring, int trips) {
  const Buffer nothing;
  for (int trip = 0; trip < trips; ++trip) {
    co_yield broadcast_down(chains(ring, 1), nothing);
    ring = ring.from(ring.size() - 1);
  }
}

// No rank ends before the last, which costs nothing else.
Schedule end_together(Peers ring) {
  const Buffer nothing;
  co_yield carry_at_once();
  co_yield reduce_up(binomial_tree(ring), nothing, nothing);
  co_yield broadcast_down(binomial_tree(ring), nothing);
}

// All of a ring's links are busy all the time, so its steps add only their latency to the stream.
// Where NVLink is faster than the NICs, a GPU has time to spare in each step, which hides that.
Schedule round_the_ring(Peers ring, Context context, GpuManner manner, Count units, int trips,
                        Schedule steps) {
  const nccl::Graph graph(context.layout());
  const double spare = std::max(1 - graph.paths * graph.path_bandwidth / graph.node_bandwidth, 0.0);
  const Count block = units / ring.size();
  const Count sent = trips * (units - block);
  const bool is_long = sent * context.unit_bytes >= 64 << 10;
  const auto hidden = static_cast<Count>(is_long ? spare * static_cast<double>(sent) : 0);
  constexpr int few_ranks = 32;
  const bool has_no_data = co_yield carry(manner, 0);
  const bool is_abridged = has_no_data && ring.size() > few_ranks;
  if (is_abridged) steps = one_chain_for_all(ring, trips);
  co_yield stream(sent - hidden, ring.ahead(1));
  co_yield wait_all();
  co_yield stream(hidden, ring.ahead(1));
  if (ring.size() > 1) co_yield while_streaming(own_block(ring, block, manner, context.unit_bytes));
  co_yield std::move(steps);
  co_yield wait_all();
  // All data pass the slowest link, although the steps have not waited for all of its stream.
  if (is_abridged || hidden > 0) co_yield end_together(ring);
}

Schedule ring_reduce_and_share(Peers ring, Shares shares) {
  co_yield ring_reduce_scatter(ring, shares, shares[ring.me()]);
  co_yield allgather_by(ring_pattern(ring, shares));
}

// One strand's part of each rank's block, in the ring's order.
Shares in_order_of(const Peers& ring, const Blocks& blocks, int strands, int index) {
  return Shares::one_by_one(
      ring.size(), [=](int place) { return blocks[ring[place].rank].split(strands)[index]; });
}

Schedule down_the_chain(Peers chain, Division division, Count units, bool towards_top,
                        Schedule steps) {
  const Count chunk = division.last_chunk(units, chain.size());
  co_yield carry(division.manner, chunk);
  if (chain.me() != (towards_top ? 0 : chain.size() - 1))
    co_yield stream(units - chunk, chain.ahead(towards_top ? -1 : 1));
  co_yield wait_all();
  co_yield std::move(steps);
}

// The ring, numbered from the root in the given direction.
Peers chain_from(const Peers& ring, int first, int direction) {
  const int size = ring.size();
  return ring.subset(size, wrap(Count{direction} * (ring.me() - first), size),
                     [=](int place) { return wrap(first + direction * place, size); });
}

Schedule nccl_ring_allreduce(Peers peers, Buffer data, Context context, Protocol protocol,
                             Channels channels) {
  return on_rings(peers, context, data.count, protocol, channels,
                  [&](const Peers& ring, const Division& division, int index) {
                    const Buffer part = data.split(division.strands)[index];
                    return round_the_ring(ring, context, division.manner, part.count, 2,
                                          ring_reduce_and_share(ring, part.split(ring.size())));
                  });
}

Schedule nccl_ring_allgather(Peers peers, Blocks blocks, Context context, Protocol protocol,
                             Channels channels) {
  return on_rings(peers, context, blocks.count(), protocol, channels,
                  [&](const Peers& ring, const Division& division, int index) {
                    const Shares shares = in_order_of(ring, blocks, division.strands, index);
                    return round_the_ring(ring, context, division.manner,
                                          blocks.count() / division.strands, 1,
                                          allgather_by(ring_pattern(ring, shares)));
                  });
}

Schedule nccl_ring_reduce_scatter(Peers peers, Blocks input, Buffer output, Context context,
                                  Protocol protocol, Channels channels) {
  return on_rings(peers, context, input.count(), protocol, channels,
                  [&](const Peers& ring, const Division& division, int index) {
                    const Shares shares = in_order_of(ring, input, division.strands, index);
                    const Buffer result = output.split(division.strands)[index];
                    return round_the_ring(ring, context, division.manner,
                                          input.count() / division.strands, 1,
                                          ring_reduce_scatter(ring, shares, result));
                  });
}

Schedule nccl_ring_bcast(Peers peers, Buffer data, Root root, Context context, Protocol protocol,
                         Channels channels) {
  return on_rings(peers, context, data.count, protocol, channels,
                  [&](const Peers& ring, const Division& division, int index) {
                    const Peers chain =
                        chain_from(ring, nccl::Way(context.layout(), index).place_in_ring(root), 1);
                    const Buffer part = data.split(division.strands)[index];
                    return down_the_chain(chain, division, part.count, false,
                                          broadcast_down(chains(chain, 1), part));
                  });
}

Schedule nccl_ring_reduce(Peers peers, Buffer input, Buffer output, Root root, Context context,
                          Protocol protocol, Channels channels) {
  return on_rings(peers, context, input.count, protocol, channels,
                  [&](const Peers& ring, const Division& division, int index) {
                    const Peers chain = chain_from(
                        ring, nccl::Way(context.layout(), index).place_in_ring(root), -1);
                    const Buffer part = input.split(division.strands)[index];
                    const Buffer total = output.split(division.strands)[index];
                    return down_the_chain(chain, division, part.count, true,
                                          reduce_up(chains(chain, 1), part, total));
                  });
}

}  // namespace

void add_nccl_ring(Registry& registry) {
  const auto add = [&](Collective collective, Body run, std::string_view cost) {
    registry.add({
        .collectives = {collective},
        .name = "nccl_ring",
        .run = std::move(run),
        .idea = "NCCL's rings, each of which leaves a node by a rail of its own.",
        .cost = cost,
        .reference = paper::nccl,
        .parameters = {parameter::protocol(), parameter::channels()},
        .restrictions = traits_of(collective).has(Traits::reduces)
                            ? std::vector{needs::gpus, needs::commutative}
                            : std::vector{needs::gpus},
    });
  };
  add(Collective::allreduce, nccl_ring_allreduce, "2(p−1)α + 2fnβ");
  add(Collective::allgather, nccl_ring_allgather, "(p−1)α + fnβ");
  add(Collective::reduce_scatter_block, nccl_ring_reduce_scatter, "(p−1)α + fnβ");
  add(Collective::bcast, nccl_ring_bcast, "(p−1)α + nβ");
  add(Collective::reduce, nccl_ring_reduce, "(p−1)α + nβ");
}

}  // namespace tutti::coll
