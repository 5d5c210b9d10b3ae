#include "observe/profile/traffic_tally.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace tutti::observe {
namespace {

constexpr int longest_side = 256;
constexpr std::size_t pairs_per_rank = 8;

}  // namespace

TrafficTally::TrafficTally(const machine::Machine& platform, std::span<const machine::HostId> hosts)
    : platform_(platform),
      hosts_(hosts),
      ranks_per_bin_(static_cast<int>((hosts.size() + longest_side - 1) / longest_side)),
      side_(static_cast<int>((hosts.size() + ranks_per_bin_ - 1) / ranks_per_bin_)),
      counts_(static_cast<std::size_t>(side_) * side_),
      unrouted_(std::bit_ceil(std::min<std::size_t>(pairs_per_rank * hosts.size(), 1 << 16))) {
  for (int rank = 0; rank < std::ssize(hosts); ++rank)
    bins_.push_back(static_cast<std::uint8_t>(rank / ranks_per_bin_));
}

void TrafficTally::add(const Message& message) {
  Count& count = counts_[bins_[message.from] * side_ + bins_[message.to]];
  ++count.messages;
  count.bytes += message.bytes;

  const machine::HostId from = hosts_[message.from];
  const machine::HostId to = hosts_[message.to];
  if (from == to || !message.crosses_network) return;
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  const std::uint64_t place = (std::uint64_t{to - from} * golden_ratio >> 32) + from;
  Unrouted& unrouted = unrouted_[place & (unrouted_.size() - 1)];
  if (unrouted.from != from || unrouted.to != to) {
    route(unrouted);
    unrouted = {from, to};
  }
  unrouted.bytes += message.bytes;
}

void TrafficTally::route(Unrouted& unrouted) {
  const std::uint64_t bytes = std::exchange(unrouted.bytes, 0);
  if (bytes == 0) return;
  route_.clear();
  try {
    platform_.route(unrouted.from, unrouted.to, route_);
  } catch (const InputError&) {
    return;  // the network reports it
  }
  for (const machine::Link& link : route_) {
    Carried& carried = carried_[link.id];
    carried.bandwidth = link.bandwidth;
    carried.bytes += bytes;
  }
}

Matrix TrafficTally::matrix() const {
  Matrix matrix{side_, ranks_per_bin_};
  for (int cell = 0; cell < std::ssize(counts_); ++cell) {
    const Count& count = counts_[cell];
    if (count.messages > 0)
      matrix.cells.push_back({cell / side_, cell % side_, count.messages, count.bytes});
  }
  return matrix;
}

std::vector<LinkLoad> TrafficTally::links(double seconds) {
  for (Unrouted& unrouted : unrouted_)
    route(unrouted);

  std::vector<LinkLoad> links;
  links.reserve(carried_.size());
  for (const auto& [id, carried] : carried_) {
    const double room = carried.bandwidth * seconds;
    const double load = room > 0 ? static_cast<double>(carried.bytes) / room : 0;
    links.push_back({id, {}, carried.bandwidth, carried.bytes, load});
  }
  std::ranges::sort(links, {}, [](const LinkLoad& link) { return std::pair(-link.load, link.id); });
  for (std::size_t i = 0; i < std::min(links.size(), Profile::named_links); ++i)
    links[i].name = platform_.link_name(links[i].id);
  return links;
}

}  // namespace tutti::observe
