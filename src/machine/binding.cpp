#include "machine/binding.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/text.hpp"

namespace tutti::machine {
namespace {

using Cores = std::vector<std::uint32_t>;

struct Occupancy {
  Cores turn;      // by rank: how many lower ranks its host has
  Cores ranks_on;  // by host
};

Occupancy occupancy_of(std::span<const HostId> hosts) {
  Occupancy all;
  if (!hosts.empty()) all.ranks_on.resize(std::ranges::max(hosts) + 1);
  all.turn.reserve(hosts.size());
  for (const HostId host : hosts)
    all.turn.push_back(all.ranks_on[host]++);
  return all;
}

// The first core of each part, then the second of each, and so on.
Cores dealt_cores(const Inside& inside, NodePart part) {
  Cores place_in_part(inside.cores);
  for (std::uint32_t core = 1; core < inside.cores; ++core) {
    if (part_holding(inside, core, part) == part_holding(inside, core - 1, part))
      place_in_part[core] = place_in_part[core - 1] + 1;
  }
  Cores order(inside.cores);
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t core) { return place_in_part[core]; });
  return order;
}

Cores bind_in_cycles(const Machine& platform, std::span<const HostId> hosts, NodePart part) {
  std::map<const Inside*, Cores> orders;
  Cores cores = occupancy_of(hosts).turn;
  for (std::size_t rank = 0; rank < hosts.size(); ++rank) {
    const Inside& inside = platform.inside(hosts[rank]);
    Cores& order = orders[&inside];
    if (order.empty()) order = dealt_cores(inside, part);
    const std::uint32_t turn = cores[rank] % inside.cores;
    cores[rank] = cores[rank] - turn + order[turn];
  }
  return cores;
}

// "0,8,16-19"
Cores listed_cores(std::string_view text) {
  Cores cores;
  for (const std::string_view item : split(text, ',')) {
    const std::vector<std::string_view> ends = split(item, '-');
    const std::optional<std::uint64_t> first = parse_whole_number(ends.front());
    const std::optional<std::uint64_t> last = parse_whole_number(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last)
      throw InputError("{} is not a core or a range such as 4-7", quote(item));
    if (*last >= max_hosts || cores.size() + (*last - *first) >= max_hosts)
      throw InputError("at most {} cores may be listed, with numbers below that", max_hosts);
    for (std::uint64_t core = *first; core <= *last; ++core)
      cores.push_back(core);
  }
  return cores;
}

// Ranks compute as if they used all the cores of their node, so two may share one only if it has
// too few.
Cores bind_to_list(const Machine& platform, std::span<const HostId> hosts, const Cores& list,
                   bool by_rank) {
  if (by_rank && list.size() < hosts.size())
    throw InputError("it lists {} for {} ranks", counted(list.size(), "core"), hosts.size());
  auto [cores, ranks_on] = occupancy_of(hosts);
  std::map<std::pair<HostId, std::uint32_t>, std::uint32_t> users;
  for (std::size_t rank = 0; rank < hosts.size(); ++rank) {
    const HostId host = hosts[rank];
    const std::uint32_t room = platform.host_cores(host);
    const std::uint32_t core = list[by_rank ? rank : cores[rank] % list.size()];
    if (core >= room) {
      throw InputError("{} has no core {}; its last is {}", quote(platform.host_name(host)), core,
                       room - 1);
    }
    const std::uint32_t earlier = users[{host, core}]++;
    if (earlier > 0 && ranks_on[host] <= room) {
      throw InputError("two of the {} ranks on {} would share core {}; list a core for each",
                       ranks_on[host], quote(platform.host_name(host)), core);
    }
    cores[rank] = core + earlier * room;
  }
  return cores;
}

}  // namespace

std::uint32_t part_holding(const Inside& inside, std::uint32_t core, NodePart part) {
  if (part == NodePart::socket) return inside.socket_of(core);
  if (part == NodePart::domain || inside.cores_per_cache == 0) return inside.domain_of(core);
  return inside.domain_of(core) + core % inside.cores / inside.cores_per_cache;
}

Cores bind_ranks(const Machine& platform, std::span<const HostId> hosts, Binding binding,
                 std::uint32_t slots) {
  auto [cores, ranks_on] = occupancy_of(hosts);
  if (binding == Binding::compact) return cores;
  for (std::size_t rank = 0; rank < hosts.size(); ++rank) {
    const std::uint64_t room = platform.host_cores(hosts[rank]);
    const std::uint32_t ranks = std::max(ranks_on[hosts[rank]], slots);
    if (ranks < room) cores[rank] = cores[rank] * room / ranks;
  }
  return cores;
}

Cores bind_ranks(const Machine& platform, std::span<const HostId> hosts, std::string_view rule,
                 std::uint32_t slots) try {
  constexpr std::string_view by_rank = "by-rank:";
  if (rule == "compact") return bind_ranks(platform, hosts, Binding::compact);
  if (rule == "spread") return bind_ranks(platform, hosts, Binding::spread, slots);
  if (rule == "cyclic:socket") return bind_in_cycles(platform, hosts, NodePart::socket);
  if (rule == "cyclic:numa") return bind_in_cycles(platform, hosts, NodePart::domain);
  if (rule == "cyclic:cache") return bind_in_cycles(platform, hosts, NodePart::cache);
  if (rule.starts_with(by_rank))
    return bind_to_list(platform, hosts, listed_cores(rule.substr(by_rank.size())), true);
  if (rule.find_first_of("0123456789") == 0)
    return bind_to_list(platform, hosts, listed_cores(rule), false);
  throw InputError("{}", offer_choices(rule, {"compact", "spread", "cyclic:socket", "cyclic:numa",
                                              "cyclic:cache", "CORE,...", "by-rank:CORE,..."}));
} catch (const InputError& error) {
  throw InputError("--bind {}: {}", quote(rule), error.what());
}

}  // namespace tutti::machine
