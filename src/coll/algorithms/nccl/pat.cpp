// NCCL's use of parallel aggregated trees: a message has as many blocks as its buffers hold.
// at most (log2 A + 2p/A)α + (p−1)nβ/p. Jeaugey, 2025.

#include "coll/algorithms/nccl/family.hpp"
#include "coll/algorithms/reduce_scatter/family.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {
namespace {

Schedule aggregated(Peers peers, Blocks blocks, Context context, Schedule (*by)(Pattern, Empty)) {
  constexpr Count buffer_bytes = 4 << 20;
  const Division division(context, blocks.count(), 0, GpuProtocol::simple, 0, 1);
  const Count fitting = buffer_bytes * division.manner.channels /
                        std::max<Count>(blocks[0].count * context.unit_bytes, 1);
  co_yield carry(division.manner);
  co_yield by(
      pat_pattern(peers, blocks, static_cast<int>(std::clamp<Count>(fitting, 1, peers.size()))),
      Empty::sent);
}

Schedule nccl_pat_allgather(Peers peers, Blocks blocks, Context context) {
  return aggregated(std::move(peers), std::move(blocks), context, allgather_by);
}

Schedule nccl_pat_reduce_scatter(Peers peers, Blocks sums, Context context) {
  return aggregated(std::move(peers), std::move(sums), context, reduce_scatter_by);
}

constexpr Restriction lone_gpus{"one GPU on each node", [](const Call& call, const Choice&) {
                                  return call.surroundings->layout().nodes().largest() == 1;
                                }};

}  // namespace

void add_nccl_pat(Registry& registry) {
  Algorithm algorithm{
      .collectives = {Collective::allgather},
      .name = "nccl_pat",
      .run = nccl_pat_allgather,
      .idea = "PAT, with as many blocks in a message as NCCL's buffers hold.",
      .cost = "at most (log2 A + 2p/A)α + fnβ, for A blocks in a message",
      .reference = paper::pat,
      .restrictions = {needs::gpus, lone_gpus},
  };
  registry.add(algorithm);
  algorithm.collectives = {Collective::reduce_scatter_block};
  algorithm.run = on_a_copy<nccl_pat_reduce_scatter>;
  algorithm.restrictions.push_back(needs::commutative);
  registry.add(algorithm);
}

}  // namespace tutti::coll
