#include "coll/nccl/channels.hpp"

#include <algorithm>

namespace tutti::coll::nccl {
namespace {

// A tree has two strands for each way, and a rank runs at most 16.
constexpr int most_rails = 8;

int rails_in_use(const Layout& layout) {
  const GpuNode& gpus = layout.gpus();
  const int ranks = layout.nodes().largest();
  const auto rails = ceil_div(Count{std::min(ranks, gpus.count)} * gpus.rails, gpus.count);
  return std::min(static_cast<int>(rails), most_rails);
}

// The search walks down a list of rates until its paths fit.
double listed_rate(double limit, int capability) {
  constexpr double hoppers[] = {48, 45, 42, 40, 30, 24, 22, 20, 17.5, 15, 12, 6, 3};
  constexpr double amperes[] = {48, 30, 28, 24, 20, 18, 15, 12, 10, 9, 7, 6, 5, 4, 3};
  for (const double rate : capability >= 90 ? std::span<const double>(hoppers) : amperes) {
    if (rate <= limit) return rate;
  }
  return limit;
}

// 0, 1, -1, 2, -2 ... Its steps all differ, so its rotations cross each link of a mesh alike.
int zigzag(int place) {
  return place % 2 == 1 ? (place + 1) / 2 : -place / 2;
}

bool goes_round_mesh(const Layout& layout) {
  return layout.nodes().size() == 1 && layout.gpus().is_mesh && layout.nodes().largest() > 2;
}

}  // namespace

Graph::Graph(const Layout& layout) {
  const GpuNode& gpus = layout.gpus();
  const int ranks = layout.nodes().largest();
  constexpr double credit = 0.8;
  node_bandwidth = credit * gpus.bandwidth / 1e9;
  if (gpus.is_mesh && ranks > 1 && ranks < gpus.count)
    node_bandwidth *= (ranks - 1.0) / (gpus.count - 1);

  if (layout.nodes().size() == 1) {
    paths = !gpus.has_nvlink ? 1 : gpus.capability >= 100 ? 16 : 12;
    path_bandwidth = node_bandwidth / paths;
    channels = 2 * paths;
    return;
  }
  rails = rails_in_use(layout);
  double rail = gpus.rail_bandwidth / 1e9;
  if (ranks > 1) rail = std::min(rail, node_bandwidth / rails);
  path_bandwidth = listed_rate(rail, gpus.capability);
  paths = std::min(rails * static_cast<int>(rail / path_bandwidth), 16);
  channels = 2 * paths;
  if (channels < 16 && gpus.capability >= 90 && path_bandwidth > 45) channels *= 2;
}

int Way::count(const Layout& layout) {
  if (goes_round_mesh(layout)) return 2 * std::min(layout.nodes().largest() - 1, most_rails);
  return layout.nodes().size() == 1 ? 1 : rails_in_use(layout);
}

int Way::rank_in(int node, int place) const {
  const std::span<const int> members = layout_->nodes().members(node);
  const auto size = static_cast<int>(members.size());
  if (!goes_round_mesh(*layout_))
    return members[wrap(index_ * size / count_ + zigzag(place), size)];

  // A closed ring has one step more. So the first GPU stays, and the rest go round in both senses.
  if (place == 0) return members[0];
  const int step = index_ % 2 == 0 ? place - 1 : size - 1 - place;
  return members[1 + wrap(index_ / 2 + zigzag(step), size - 1)];
}

int Way::place_of(int rank) const {
  const int node = layout_->nodes().part_of(rank);
  int place = 0;
  while (rank_in(node, place) != rank)
    ++place;
  return place;
}

int Way::place_in_ring(int rank) const {
  return layout_->nodes().ranks_before(layout_->nodes().part_of(rank)) + place_of(rank);
}

Peers Way::ring(const Peers& all) const {
  const Partition& nodes = layout_->nodes();
  const int me = all[all.me()].rank;
  const auto member = [way = *this, all, &nodes](int place) -> int {
    // With unequal nodes, the guess is too low and is corrected.
    int node = place / nodes.largest();
    while (nodes.ranks_before(node + 1) <= place)
      ++node;
    return all.with_rank(way.rank_in(node, place - nodes.ranks_before(node)));
  };
  return all.subset(all.size(), place_in_ring(me), member);
}

Peers Way::chain(const Peers& all) const {
  const int me = all[all.me()].rank;
  const int node = layout_->nodes().part_of(me);
  return all.subset(layout_->nodes().size_of(node), place_of(me),
                    [way = *this, all, node](int place) -> int {
                      return all.with_rank(way.rank_in(node, place));
                    });
}

Peers Way::heads(const Peers& all) const {
  const Partition& nodes = layout_->nodes();
  return all.subset(nodes.size(), nodes.part_of(all[all.me()].rank),
                    [way = *this, all](int node) -> int { return all.with_rank(way.head(node)); });
}

int channels_for(Count bytes, Count least_bytes, int channels) {
  return static_cast<int>(std::clamp<Count>(bytes / least_bytes, 1, channels));
}

// It is a slot of the connection's buffer, which LL128 halves to keep a long pipeline full. With
// Simple, a chunk also waits at each hop for the one before it.
Count chunk_for(Count channel_bytes, GpuProtocol protocol, int hops) {
  constexpr Count least = 32 << 10;
  constexpr Count slot = 512 << 10;
  if (protocol == GpuProtocol::simple) return std::min(2 * slot, channel_bytes);
  Count chunk = protocol == GpuProtocol::ll ? least : slot;
  while (chunk > least && channel_bytes / chunk < hops)
    chunk /= 2;
  return std::min(chunk, channel_bytes);
}

GpuManner point_to_point(Count bytes, int ranks) {
  constexpr Count longest_ll = 16 << 10;
  constexpr int all_channels = 32;
  const int channels = std::max(all_channels / ceil_power_of_two(ranks), 4);
  if (bytes <= longest_ll) return {GpuProtocol::ll, 1, GpuDuty::point_to_point};
  return {GpuProtocol::simple, static_cast<std::uint8_t>(channels_for(bytes, 64 << 10, channels)),
          GpuDuty::point_to_point};
}

}  // namespace tutti::coll::nccl
