#include "machine/cluster/cluster.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "machine/build.hpp"

namespace tutti::machine {

std::string Cluster::description() const {
  return fmt::format("{} {} of {}, links of {} and {}", topology->name(), quote(id),
                     counted(host_count() - spare_hosts, "host"),
                     format_bandwidth(wiring.cable.bandwidth),
                     format_latency(wiring.cable.latency));
}

// Where each link belongs to a host, these are SimGrid's names. Elsewhere links are just counted.
std::string Cluster::link_name(LinkId link) const {
  const LinkRange& range = *std::ranges::upper_bound(links, link, {}, &LinkRange::end);
  if (range.role == LinkRole::backbone) return id + "_backbone";

  const bool duplex = range.role == LinkRole::duplex_cable;
  const LinkId offset = link - range.family.link(0).id;
  const LinkId index = duplex ? offset / 2 : offset;
  const bool of_host = has_router() || range.role == LinkRole::loopback;
  const std::uint64_t number =
      of_host ? names.number(index)
              : link - links.front().family.link(0).id - (duplex ? offset % 2 : 0);

  std::string_view ending;
  if (duplex) ending = offset % 2 == 0 ? "_UP" : "_DOWN";
  if (range.role == LinkRole::limiter) ending = "_limiter";
  if (range.role == LinkRole::loopback) ending = "_loopback";
  return fmt::format("{}_link_{}{}", id, number, ending);
}

std::optional<Link> Cluster::find_link(std::string_view name) const {
  if (!has_router()) return std::nullopt;
  const std::string_view rest = name.substr(std::min(name.size(), id.size() + std::size("_link")));
  const std::optional<std::uint64_t> number = parse_whole_number(rest.substr(0, rest.find('_')));
  const HostId host = number ? names.find_number(*number).value_or(0) : 0;
  for (const LinkRange& range : links) {
    for (const LinkId index : {LinkId{0}, host, 2 * host, 2 * host + 1}) {
      const Link link = range.family.link(index);
      if (link.id < range.end && link_name(link.id) == name) return link;
    }
  }
  return std::nullopt;
}

void Cluster::join(HostId from, HostId to, Route& route) const {
  const HostId router = host_count();
  if (from != router && from == to && loopbacks) return loopbacks->cross(from, route);
  if (from != router && to != router) return topology->route(from, to, route);
  if (from != router) topology->route_to_router(from, route);
  if (to != router) topology->route_from_router(to, route);
}

void add_links(const std::shared_ptr<const Cluster>& cluster, LinkTable& table) {
  table.add_family([cluster](LinkId link) { return cluster->link_name(link); },
                   cluster->links_end());
}

PlatformParts parts_of(const std::shared_ptr<const Cluster>& cluster) {
  PlatformParts parts = {.description = cluster->description(), .topology = cluster->topology};
  parts.nodes.groups[parts.nodes.names.add(cluster->names)] = cluster->kind;
  add_links(cluster, parts.links);
  if (cluster->loopbacks) parts.loopback = {cluster->loopbacks->link(0), true};
  return parts;
}

// 200 Gb/s cards on a switch that never blocks. Flows then meet only at their ends, so contention
// stays local however large the cluster is.
std::unique_ptr<Machine> default_cluster(HostId used, HostId spare) {
  const HostId hosts = used + spare;
  constexpr Wiring wiring = {.cable = {.bandwidth = 25e9, .latency = 500e-9}};
  constexpr LinkSpec memory = {.bandwidth = 50e9, .latency = 100e-9, .sharing = Sharing::fat_pipe};
  if (hosts == 0 || hosts > max_hosts)
    throw InputError("the built-in cluster has from 1 to {} hosts, not {}", max_hosts, hosts);

  LinkNumbering numbering;
  return std::make_unique<Machine>(parts_of(std::make_shared<Cluster>(
      Cluster{.id = "built-in",
              .names = HostNames("node-", {{0, hosts - 1}}, ""),
              .kind = {.speed = 100e9},
              .wiring = wiring,
              .topology = make_crossbar(hosts, std::nullopt, wiring, numbering),
              .loopbacks = numbering.links(hosts, memory, LinkRole::loopback),
              .links = numbering.take_ranges(),
              .spare_hosts = spare})));
}

}  // namespace tutti::machine
