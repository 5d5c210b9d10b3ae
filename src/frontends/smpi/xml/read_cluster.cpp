#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/units.hpp"
#include "frontends/smpi/xml/reading.hpp"
#include "machine/cluster/cluster.hpp"
#include "machine/names.hpp"

namespace tutti::machine::xml {
namespace {

constexpr std::size_t max_dimensions = 32;

// "2;4,8" is {{2}, {4, 8}}.
std::vector<Counts> parse_lists(std::string_view text) {
  std::vector<Counts> lists;
  for (const std::string_view list : split(text, ';')) {
    Counts& counts = lists.emplace_back();
    for (const std::string_view count : split(list, ','))
      counts.push_back(parse_count(count));
    if (counts.size() > max_dimensions)
      throw InputError("there may be at most {} dimensions or levels", max_dimensions);
  }
  return lists;
}

bool has_lengths(const std::vector<Counts>& lists, std::initializer_list<std::size_t> lengths) {
  return std::ranges::equal(lists, lengths, {}, [](const Counts& list) { return list.size(); });
}

void check_host_count(const Counts& factors, HostId hosts) {
  const double product = product_of(factors);
  if (product != hosts)
    throw InputError("this shape has {} hosts, but radical lists {}", product, hosts);
}

// The values of topo_parameters, which must make exactly `hosts` hosts.
Counts parse_torus(std::string_view text, HostId hosts) {
  const std::vector<Counts> lists = parse_lists(text);
  if (lists.size() != 1) throw InputError("a torus is the list of its dimensions, like 4,4,8");
  check_host_count(lists[0], hosts);
  return lists[0];
}

std::vector<FatTreeLevel> parse_fat_tree(std::string_view text, HostId hosts) {
  const std::vector<Counts> lists = parse_lists(text);
  const std::size_t height = lists[0][0];
  if (!has_lengths(lists, {1, height, height, height})) {
    throw InputError(
        "a fat tree is LEVELS;CHILDREN;PARENTS;CABLES, where each list has one number for each "
        "level, like 2;16,8;1,4;1,1");
  }
  check_host_count(lists[1], hosts);
  std::vector<FatTreeLevel> levels(height);
  for (std::size_t i = 0; i < height; ++i)
    levels[i] = {.children = lists[1][i], .parents = lists[2][i], .cables = lists[3][i]};
  return levels;
}

DragonflyShape parse_dragonfly(std::string_view text, HostId hosts) {
  const std::vector<Counts> lists = parse_lists(text);
  if (!has_lengths(lists, {2, 2, 2, 1})) {
    throw InputError(
        "a dragonfly is GROUPS,CABLES;CHASSIS,CABLES;ROUTERS,CABLES;HOSTS, like 4,2;2,1;8,1;4");
  }
  const DragonflyShape shape = {.groups = lists[0][0],
                                .chassis = lists[1][0],
                                .routers = lists[2][0],
                                .hosts = lists[3][0],
                                .group_cables = lists[0][1],
                                .chassis_cables = lists[1][1],
                                .router_cables = lists[2][1]};
  check_host_count({shape.groups, shape.chassis, shape.routers, shape.hosts}, hosts);
  if (shape.groups > shape.routers) {
    throw InputError("{} groups need at least as many routers in a chassis, not {}", shape.groups,
                     shape.routers);
  }
  return shape;
}

void check_cluster(const Element& cluster) {
  for (const char* profile : {"availability_file", "speed_file", "state_file"}) {
    if (cluster.has_text(profile))
      cluster.refuse(profile,
                     "a whole cluster cannot have a profile; use <trace_connect> for its hosts");
  }
  cluster.allow_attributes({"id",
                            "prefix",
                            "suffix",
                            "radical",
                            "speed",
                            "power",
                            "core",
                            "bw",
                            "lat",
                            "sharing_policy",
                            "bb_bw",
                            "bb_lat",
                            "bb_sharing_policy",
                            "limiter_link",
                            "loopback_bw",
                            "loopback_lat",
                            "router_id",
                            "topology",
                            "topo_parameters",
                            "availability_file",
                            "state_file"});
}

Wiring read_wiring(const Element& cluster) {
  Wiring wiring = {.cable = {.bandwidth = read_bandwidth(cluster, "bw"),
                             .latency = cluster.parse("lat", parse_latency)}};
  // SMPI takes a cluster's FATPIPE for SHARED.
  wiring.duplex =
      cluster.choose("sharing_policy", {"SPLITDUPLEX", "FULLDUPLEX", "SHARED", "FATPIPE"})
          .ends_with("DUPLEX");
  const double limiter = cluster.parse_or("limiter_link", parse_bandwidth, 0.0);
  if (limiter > 0) wiring.limiter = limiter;
  return wiring;
}

// Such a link exists if either of its figures is above zero.
std::optional<LinkSpec> read_optional_link(const Element& cluster, const char* bandwidth,
                                           const char* latency, Sharing sharing) {
  const LinkSpec link = {.bandwidth = cluster.parse_or(bandwidth, parse_bandwidth, 0.0),
                         .latency = cluster.parse_or(latency, parse_latency, 0.0),
                         .sharing = sharing};
  if (link.bandwidth > 0) return link;
  if (link.latency > 0)
    cluster.refuse(latency, fmt::format("this link also needs a '{}' above zero", bandwidth));
  return std::nullopt;
}

std::optional<LinkSpec> read_cluster_backbone(const Element& cluster) {
  const bool shared = cluster.choose("bb_sharing_policy", {"SHARED", "FATPIPE"}) == "SHARED";
  return read_optional_link(cluster, "bb_bw", "bb_lat",
                            shared ? Sharing::shared : Sharing::fat_pipe);
}

std::unique_ptr<Topology> read_topology(const Element& cluster, HostId hosts, const Wiring& wiring,
                                        ClusterShape& shape, LinkNumbering& numbering) {
  const std::string_view kind =
      cluster.choose("topology", {"FLAT", "TORUS", "FAT_TREE", "DRAGONFLY"});
  if (kind == "FLAT") {
    const auto& backbone = shape.emplace<std::optional<LinkSpec>>(read_cluster_backbone(cluster));
    return cluster.parse("radical", [&](std::string_view) {
      return make_crossbar(hosts, backbone, wiring, numbering);
    });
  }
  return cluster.parse("topo_parameters", [&](std::string_view text) {
    if (kind == "TORUS")
      return make_torus(shape.emplace<Counts>(parse_torus(text, hosts)), wiring, numbering);
    if (kind == "FAT_TREE") {
      const auto& levels = shape.emplace<std::vector<FatTreeLevel>>(parse_fat_tree(text, hosts));
      return make_fat_tree(levels, wiring, numbering);
    }
    return make_dragonfly(shape.emplace<DragonflyShape>(parse_dragonfly(text, hosts)), wiring,
                          numbering);
  });
}

std::optional<LinkSpec> read_loopback(const Element& cluster, const Topology& topology,
                                      const Wiring& wiring) {
  const std::optional<LinkSpec> loopback =
      read_optional_link(cluster, "loopback_bw", "loopback_lat", Sharing::fat_pipe);
  if (loopback || wiring.limiter || topology.torus_shape().empty()) return loopback;
  // Such a torus has no route from a host to itself, so it gets the one that SimGrid's zones have.
  return LinkSpec{.bandwidth = 10e9, .latency = 0, .sharing = Sharing::fat_pipe};
}

}  // namespace

void read_cluster(const Element& cluster, Zone& zone, Reading& reading) {
  check_cluster(cluster);
  Cluster parts = {.id = cluster.parse("id", checked_name),
                   .names = read_host_names(cluster),
                   .kind = read_node_kind(cluster, reading.remarks),
                   .wiring = read_wiring(cluster)};
  const HostId hosts = parts.names.count();
  parts.router_name = parts.names.prefix() + parts.id + "_router" + parts.names.suffix();
  if (cluster.has_text("router_id")) parts.router_name = cluster.parse("router_id", checked_name);

  LinkNumbering& numbering = reading.world.numbering();
  numbering.take_ranges();
  parts.topology = read_topology(cluster, hosts, parts.wiring, parts.shape, numbering);
  if (!parts.topology->has_router() && cluster.has("bb_bw"))
    reading.remarks.without_effect.emplace("the backbone of a cluster that is not FLAT");
  const std::optional<LinkSpec> loopback = read_loopback(cluster, *parts.topology, parts.wiring);
  cluster.parse("id", [&](std::string_view) {
    if (loopback) parts.loopbacks = numbering.links(hosts, *loopback, LinkRole::loopback);
    parts.links = numbering.take_ranges();
    reading.world.add_cluster(zone, std::make_shared<Cluster>(std::move(parts)));
  });
}

}  // namespace tutti::machine::xml
