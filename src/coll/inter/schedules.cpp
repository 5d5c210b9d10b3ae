#include "coll/inter/schedules.hpp"

#include <algorithm>
#include <array>

#include "coll/registry/collectives.hpp"

namespace tutti::coll {
namespace {

// A gather or scatter of fewer bytes in all goes through a leader.
constexpr Count few_bytes = 2048;

// A call as one rank sees it. Each group's leader is its first rank.
struct BothSides {
  Call call;
  Chooser* chooser;
  Peers local;
  Peers remote;

  bool leads() const { return local.me() == 0; }
  bool at_root() const { return call.root == call.peers.me(); }
  Peer root() const { return call.peers[call.root]; }
  Count only_at_leader(Count count) const { return leads() ? count : 0; }

  // A collective of the local group, whose root is the leader.
  Schedule within(Collective collective, Blocks input, Blocks output) const {
    Call part = call;
    part.collective = collective;
    part.peers = local;
    part.root = 0;
    part.input = std::move(input);
    part.output = std::move(output);
    return chooser->plan(part).schedule(part);
  }

  Schedule local_bcast(Buffer data) const { return within(Collective::bcast, {}, data.split(1)); }
  Schedule local_reduce(Buffer total) const {
    return within(Collective::reduce, call.input.whole().split(1),
                  leads() ? total.split(1) : Blocks());
  }
  Schedule local_gather(Buffer all) const {
    return within(Collective::gather, call.input, leads() ? all.split(local.size()) : Blocks());
  }
};

Schedule standing_by() {
  co_return;
}

Schedule inter_bcast(BothSides sides) {
  const Buffer data = sides.call.output[0];
  if (sides.at_root()) {
    co_yield send(data, sides.remote[0]);
    co_return;
  }
  if (sides.leads()) co_yield receive(data, sides.root());
  co_yield sides.local_bcast(data);
}

Schedule inter_reduce(BothSides sides) {
  if (sides.at_root()) {
    co_yield receive(sides.call.output[0], sides.remote[0]);
    co_return;
  }
  const Buffer total = co_yield scratch(sides.only_at_leader(sides.call.input.count()));
  co_yield sides.local_reduce(total);
  if (sides.leads()) co_yield send(total, sides.root());
}

Schedule receive_from_each(Blocks blocks, Peers peers) {
  for (int peer = 0; peer < peers.size(); ++peer)
    co_yield post(receive(blocks[peer], peers[peer]));
  co_yield wait_all();
}

Schedule inter_gatherv(BothSides sides) {
  if (sides.at_root())
    co_yield receive_from_each(sides.call.output, sides.remote);
  else
    co_yield send(sides.call.input[0], sides.root());
}

Schedule inter_gather(BothSides sides) {
  const Call& call = sides.call;
  const Count total = call.output.count() + call.input.count() * sides.local.size();
  if (total >= few_bytes) {
    co_yield inter_gatherv(sides);
  } else if (sides.at_root()) {
    co_yield receive(call.output.whole(), sides.remote[0]);
  } else {
    const Buffer all = co_yield scratch(sides.only_at_leader(total));
    co_yield sides.local_gather(all);
    if (sides.leads()) co_yield send(all, sides.root());
  }
}

Schedule inter_scatterv(BothSides sides) {
  if (!sides.at_root()) {
    co_yield receive(sides.call.output[0], sides.root());
    co_return;
  }
  for (int peer = 0; peer < sides.remote.size(); ++peer)
    co_yield post(send(sides.call.input[peer], sides.remote[peer]));
  co_yield wait_all();
}

Schedule inter_scatter(BothSides sides) {
  const Call& call = sides.call;
  const Count total = call.input.count() + call.output.count() * sides.local.size();
  if (total >= few_bytes) {
    co_yield inter_scatterv(sides);
  } else if (sides.at_root()) {
    co_yield send(call.input.whole(), sides.remote[0]);
  } else {
    const Buffer all = co_yield scratch(sides.only_at_leader(total));
    if (sides.leads()) co_yield receive(all, sides.root());
    const Blocks shares = sides.leads() ? all.split(sides.local.size()) : Blocks();
    co_yield sides.within(Collective::scatter, shares, call.output);
  }
}

// The leaders swap what they have collected, and each broadcasts what it gets.
Schedule swap_and_bcast(BothSides sides, Buffer collected) {
  const Buffer result = sides.call.output.whole();
  if (sides.leads())
    co_yield exchange(send(collected, sides.remote[0]), receive(result, sides.remote[0]));
  co_yield sides.local_bcast(result);
}

Schedule inter_allgather(BothSides sides) {
  const Count total = sides.call.input.count() * sides.local.size();
  const Buffer all = co_yield scratch(sides.only_at_leader(total));
  co_yield sides.local_gather(all);
  co_yield swap_and_bcast(sides, all);
}

Schedule inter_allreduce(BothSides sides) {
  const Buffer total = co_yield scratch(sides.only_at_leader(sides.call.input.count()));
  co_yield sides.local_reduce(total);
  co_yield swap_and_bcast(sides, total);
}

// Only the other group knows the sizes, so its leader collects.
Schedule inter_allgatherv(BothSides sides) {
  const Blocks& output = sides.call.output;
  const Ticket sent = co_yield post(send(sides.call.input[0], sides.remote[0]));
  if (sides.leads()) co_yield receive_from_each(output, sides.remote);
  co_yield wait(sent);

  const Pieces places = output.range(0, output.size());
  const Buffer packed = co_yield scratch(output.count());
  if (sides.leads()) co_yield copy(places, packed);
  co_yield sides.local_bcast(packed);
  if (!sides.leads()) co_yield copy(packed, places);
}

// In step s, ranks whose numbers add up to s, round a ring as long as the larger group, exchange.
Schedule inter_alltoall(BothSides sides) {
  const int peers = sides.remote.size();
  const int first = std::min(wrap(-sides.local.me(), std::max(sides.local.size(), peers)), peers);
  for (int turn = 0; turn < peers; ++turn) {
    const Peer peer = sides.remote[(first + turn) % peers];
    co_yield exchange(receive(sides.call.output[peer], peer), send(sides.call.input[peer], peer));
  }
}

// The same blocks, which adjoin, in another buffer.
Blocks laid_over(const Blocks& blocks, Buffer buffer) {
  std::vector<Buffer> list;
  list.reserve(blocks.size());
  for (int index = 0; index < blocks.size(); ++index)
    list.push_back(buffer.slice(blocks[index].offset, blocks[index].count));
  return Blocks(std::move(list));
}

Schedule inter_reduce_scatter(BothSides sides) {
  const Call& call = sides.call;
  const Buffer ours = co_yield scratch(sides.only_at_leader(call.input.count()));
  const Buffer theirs = co_yield scratch(ours.count);
  co_yield sides.local_reduce(ours);
  Blocks shares;
  if (sides.leads()) {
    co_yield exchange(send(ours, sides.remote[0]), receive(theirs, sides.remote[0]));
    shares = call.input.listed() ? laid_over(call.input, theirs) : theirs.split(call.input.size());
  }
  const Collective scatter = call.input.listed() ? Collective::scatterv : Collective::scatter;
  co_yield sides.within(scatter, shares, call.output);
}

Peers run_of_peers(const Peers& peers, int first, int last) {
  const int me = peers.me() >= first && peers.me() < last ? peers.me() - first : 0;
  return peers.subset(last - first, me, [first](int index) { return first + index; });
}

}  // namespace

Schedule between_groups(const Call& call, int boundary, Chooser& chooser) {
  if (call.root == root_is_a_neighbor) return standing_by();
  BothSides sides{call, &chooser, run_of_peers(call.peers, 0, boundary),
                  run_of_peers(call.peers, boundary, call.peers.size())};
  if (call.peers.me() >= boundary) std::swap(sides.local, sides.remote);

  switch (call.collective) {
    case Collective::allgather:
      return inter_allgather(sides);
    case Collective::allgatherv:
      return inter_allgatherv(sides);
    case Collective::allreduce:
      return inter_allreduce(sides);
    case Collective::alltoall:
    case Collective::alltoallv:
    case Collective::alltoallw:
      return inter_alltoall(sides);
    case Collective::bcast:
      return inter_bcast(sides);
    case Collective::gather:
      return inter_gather(sides);
    case Collective::gatherv:
      return inter_gatherv(sides);
    case Collective::reduce:
      return inter_reduce(sides);
    case Collective::reduce_scatter:
    case Collective::reduce_scatter_block:
      return inter_reduce_scatter(sides);
    case Collective::scatter:
      return inter_scatter(sides);
    case Collective::scatterv:
      return inter_scatterv(sides);
    default:  // only the barrier is left: the others take no intercommunicator
      return chooser.plan(call).schedule(call);
  }
}

const Plan& plan_between_groups(Collective collective) {
  static const auto plans = [] {
    std::array<Plan, collective_count> all;
    for (const Collective each : all_collectives()) {
      all[static_cast<int>(each)] = {
          .collective = each, .algorithm = "between_groups", .asked = "between_groups"};
    }
    return all;
  }();
  return plans[static_cast<int>(collective)];
}

}  // namespace tutti::coll
