#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "machine/machine.hpp"
#include "machine/topologies/common/shapes.hpp"

namespace tutti::machine {

// A crossbar's backbone, a torus's sides, a fat tree's levels, or a dragonfly.
using ClusterShape =
    std::variant<std::optional<LinkSpec>, Counts, std::vector<FatTreeLevel>, DragonflyShape>;

// Identical hosts, joined by one topology: a <cluster> of XML, or the built-in one.
struct Cluster {
  std::string id;
  HostNames names;
  NodeKind kind;
  Wiring wiring;
  ClusterShape shape;
  std::shared_ptr<const Topology> topology;
  std::optional<LinkFamily> loopbacks;  // without them, a host reaches itself through the network
  std::vector<LinkRange> links;         // at least one, by increasing ids
  std::string router_name;
  HostId spare_hosts = 0;

  std::string description() const;
  HostId host_count() const { return names.count(); }
  bool has_router() const { return topology->has_router(); }

  LinkId links_end() const { return links.back().end; }
  std::string link_name(LinkId link) const;

  // Only the links of a cluster with a router have names that a file may use.
  std::optional<Link> find_link(std::string_view name) const;

  // Appends the route between two of its hosts. host_count() stands for the router.
  void join(HostId from, HostId to, Route& route) const;
};

void add_links(const std::shared_ptr<const Cluster>& cluster, LinkTable& table);

// Of a platform that is this cluster alone.
PlatformParts parts_of(const std::shared_ptr<const Cluster>& cluster);

}  // namespace tutti::machine
