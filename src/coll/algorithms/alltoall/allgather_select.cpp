// Every rank gathers every send buffer, and keeps one block of each. It needs p buffers of memory,
// and suits only the smallest blocks.
// an allgather of pn.

#include "coll/algorithms/common.hpp"

namespace tutti::coll {
namespace {

Schedule allgather_select_alltoall(Peers peers, Blocks input, Blocks output,
                                   Named<Part, "allgather"> allgather) {
  const Buffer room = co_yield scratch(peers.size() * input.count());
  const Blocks buffers = room.split(peers.size());
  co_yield copy(input.whole(), buffers[peers.me()]);
  co_yield allgather(peers, buffers);
  for (int source = 0; source < peers.size(); ++source)
    co_yield copy(buffers[source].split(peers.size())[peers.me()], output[source]);
}

}  // namespace

void add_alltoall_allgather_select(Registry& registry) {
  registry.add({
      .collectives = {Collective::alltoall},
      .name = "allgather_select",
      .run = allgather_select_alltoall,
      .idea = "Every rank gathers every send buffer, and keeps its own blocks.",
      .cost = "an allgather of pn",
      .parameters = {parameter::part("allgather", Collective::allgather, "recursive_doubling",
                                     "of the buffers")},
  });
}

}  // namespace tutti::coll
