#pragma once

#include "coll/algorithms/common.hpp"
#include "coll/nccl/channels.hpp"
#include "coll/nccl/controls.hpp"

namespace tutti::coll {

namespace parameter {

// A `GpuProtocol`.
inline Parameter protocol() {
  return choice("protocol", {nccl::protocol_names.begin(), nccl::protocol_names.end()},
                "how a GPU signals that data have come");
}

// An `int`.
inline Parameter channels() {
  return integer("channels", 0, 0, nccl::most_channels,
                 "the most thread blocks that share the work; 0 for as many as NCCL has");
}

}  // namespace parameter

// How a call is cut among strands, each for the channels that take one way.
struct Division {
  // `most` is the parameter `channels`. A channel gets at least `least_bytes` of the call's
  // `units`.
  Division(const Context& context, Count units, Count least_bytes, GpuProtocol protocol, int most,
           int most_strands)
      : unit_bytes(context.unit_bytes) {
    constexpr Count least_for_simple = 32 << 10;
    const int channels = nccl::channels_for(
        units * unit_bytes, protocol == GpuProtocol::simple ? least_for_simple : least_bytes,
        most > 0 ? most : nccl::Graph(context.layout()).channels);
    strands = std::min(channels, most_strands);
    manner = {protocol, static_cast<std::uint8_t>((channels + strands / 2) / strands)};
  }

  // What the channels of a strand send last, of `units` that go down a pipeline of so many hops.
  Count last_chunk(Count units, int hops) const {
    const Count each = ceil_div(units * unit_bytes, manner.channels);
    const Count bytes = manner.channels * nccl::chunk_for(each, manner.protocol, hops);
    return std::min(ceil_div(bytes, unit_bytes), units);
  }

  Schedule side_by_side(const auto& strand) const {
    if (strands == 1) return strand(0);
    std::vector<Schedule> all;
    all.reserve(strands);
    for (int index = 0; index < strands; ++index)
      all.push_back(strand(index));
    return all_together(std::move(all));
  }

  static Schedule all_together(std::vector<Schedule> all) { co_yield together(all); }

  Count unit_bytes;
  int strands;
  GpuManner manner;
};

// A channel also spends a step on a block that stays in its GPU. After a few rounds the channels
// are out of step, and others send meanwhile.
inline step::Stream own_block(const Peers& peers, Count units, GpuManner manner, Count unit_bytes) {
  constexpr Count few_rounds = 8 << 20;
  return stream(std::min(units, manner.channels * few_rounds / unit_bytes), peers[peers.me()]);
}

// This rank's part in one of NCCL's two trees over nodes. `tree` has what hangs from it in its
// node.
Tree with_nodes(Tree tree, const Peers& heads, int which);

// Starts a stream to the rank's parent, and one to each child.
Schedule stream_in_tree(Tree tree, Count units);

}  // namespace tutti::coll
