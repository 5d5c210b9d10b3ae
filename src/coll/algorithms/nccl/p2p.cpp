// NCCL has no algorithm for these three, and makes them one group of sends and receives. A round
// sends forwards, and receives from as far backwards.
// α + (p−1)nβ/p. NCCL 2.30.

#include "coll/algorithms/nccl/family.hpp"

namespace tutti::coll {
namespace {

step::Carry as_point_to_point(const Peers& peers, Buffer block, const Context& context) {
  return carry(nccl::point_to_point(block.count * context.unit_bytes, peers.size()));
}

Schedule p2p_alltoall(Peers peers, Blocks input, Blocks output, Context context) {
  // The channels work on so many peers at once.
  constexpr int window = 128;
  const step::Carry carrying = as_point_to_point(peers, input[0], context);
  co_yield carrying;
  co_yield copy(input[peers.me()], output[peers.me()]);
  for (int distance = 1; distance < peers.size(); ++distance) {
    const Peer from = peers.behind(distance);
    const Peer to = peers.ahead(distance);
    co_yield post(receive(output[from], from));
    co_yield post(send(input[to], to));
    if (distance % window == 0) co_yield wait_all();
  }
  if (peers.size() > 1)
    co_yield own_block(peers, input[0].count, carrying.manner, context.unit_bytes);
  co_yield wait_all();
}

Schedule p2p_gather(Peers peers, Buffer input, Blocks output, Context context) {
  co_yield as_point_to_point(peers, input, context);
  if (peers.me() != 0) {
    co_yield send(input, peers[0]);
    co_return;
  }
  co_yield copy(input, output[0]);
  for (int peer = 1; peer < peers.size(); ++peer)
    co_yield post(receive(output[peer], peers[peer]));
  co_yield wait_all();
}

Schedule p2p_scatter(Peers peers, Blocks input, Buffer output, Context context) {
  co_yield as_point_to_point(peers, output, context);
  if (peers.me() != 0) {
    co_yield receive(output, peers[0]);
    co_return;
  }
  co_yield copy(input[0], output);
  for (int peer = 1; peer < peers.size(); ++peer)
    co_yield post(send(input[peer], peers[peer]));
  co_yield wait_all();
}

}  // namespace

void add_nccl_p2p(Registry& registry) {
  const auto add = [&](Collective collective, Body run) {
    registry.add({
        .collectives = {collective},
        .name = "nccl_p2p",
        .run = std::move(run),
        .idea = "One group of NCCL's sends and receives.",
        .cost = "α + fnβ",
        .reference = paper::nccl,
        .restrictions = {needs::gpus},
    });
  };
  add(Collective::alltoall, p2p_alltoall);
  add(Collective::gather, p2p_gather);
  add(Collective::scatter, p2p_scatter);
}

}  // namespace tutti::coll
