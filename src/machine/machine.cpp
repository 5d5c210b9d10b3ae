#include "machine/machine.hpp"

#include <fmt/core.h>

#include <numeric>
#include <set>

namespace tutti::machine {

Machine::Machine(HostId hosts, LinkId links, std::shared_ptr<const Topology> topology)
    : parts_{.description = topology->name(),
             .nodes = {Names(hosts), {{0, NodeKind{}}}},
             .topology = std::move(topology)} {
  parts_.links.add_family("link", links, false);
}

Machine Machine::scaled(const Scaling& scaling) const {
  PlatformParts parts = parts_;
  parts.links.scale({0, declared_link_count()}, scaling.links);
  for (auto* kinds : {&parts.nodes.groups, &parts.nodes.unusual}) {
    for (auto& [host, kind] : *kinds) {
      kind.speed *= scaling.speed;
      kind.inside.memory_speed *= scaling.memory;
    }
  }
  for (const auto& [name, factor] :
       {std::pair("bandwidth", scaling.links.bandwidth),
        std::pair("latency", scaling.links.latency), std::pair("memory", scaling.memory)}) {
    if (factor != 1) parts.description += fmt::format(", scale.{}={}", name, factor);
  }
  return Machine(std::move(parts));
}

std::vector<HostId> Machine::unlike_hosts() const {
  std::set<HostId> hosts;
  for (const auto& group : parts_.nodes.groups)
    hosts.insert({group.first, (group.first > 0 ? group.first : host_count()) - 1});
  for (const auto& node : parts_.nodes.unusual)
    hosts.insert({node.first, (node.first + 1) % host_count()});
  return {hosts.begin(), hosts.end()};
}

std::vector<HostId> Machine::first_hosts(HostId count) const {
  if (parts_.filled_by_name) return parts_.nodes.names.first_by_name(count, parts_.left_out);
  std::vector<HostId> hosts(count);
  std::iota(hosts.begin(), hosts.end(), HostId{0});
  return hosts;
}

void Machine::route(HostId from, HostId to, Route& links) const {
  if (from == to && parts_.loopback) {
    links.emplace_back(parts_.loopback->link).id += parts_.loopback->per_host ? from : 0;
    return;
  }
  const std::size_t start = links.size();
  parts_.topology->route(from, to, links);
  parts_.links.apply_factors(std::span(links).subspan(start));
}

}  // namespace tutti::machine
