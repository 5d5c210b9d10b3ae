#include "machine/zones/world.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tutti::machine {
namespace {

template <class Map>
std::vector<std::string> keys_of(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map)
    keys.push_back(entry.first);
  return keys;
}

[[noreturn]] void refuse_taken_name(std::string_view name) {
  throw InputError("the name {} is declared twice; each host, router and zone needs its own",
                   quote(name));
}

}  // namespace

void World::declare(const std::string& name, const Named& named) {
  if (nodes.names.numbered().find(name) || !names_.emplace(name, named).second)
    refuse_taken_name(name);
}

Zone& World::add_zone(Zone& parent, const std::string& name, Routing routing) {
  Zone& zone = zones_.emplace_back();
  zone.name = name;
  zone.routing = routing;
  zone.parent = &parent;
  zone.place = parent.add({.name = name, .inside = &zone});
  zone.depth = parent.depth + 1;
  declare(name, {.point = {&parent, zone.place}, .zone = &zone});
  return zone;
}

void World::add_group(HostId first, Point point, NodeKind kind) {
  groups_.push_back({first, point});
  nodes.groups.emplace(first, std::move(kind));
}

void World::add_cluster(Zone& parent, const std::shared_ptr<const Cluster>& cluster) {
  Zone& zone = add_zone(parent, cluster->id, Routing::computed);
  zone.cluster = clusters_.emplace_back(cluster).get();
  first_hosts_.push_back(nodes.names.add(cluster->names));
  add_group(first_hosts_.back(), {&zone, 0}, cluster->kind);
  add_links(cluster, link_table);
  if (cluster->has_router())
    declare(cluster->router_name, {.point = {&zone, cluster->host_count()}});
}

Member& World::add_router(Zone& zone, const std::string& name) {
  declare(name, {.point = {&zone, zone.add({.name = name})}});
  return zone.members.back();
}

Member& World::add_host(Zone& zone, const std::string& name, NodeKind kind) {
  const Point point = {&zone, zone.add({.name = name})};
  declare(name, {.point = point, .host = host_count()});
  add_group(nodes.names.add(name), point, std::move(kind));
  return zone.members.back();
}

void World::declare_link(const std::string& name, const NamedLink& link) {
  if (find_link(name)) throw InputError("the link {} is declared twice", quote(name));
  links_.emplace(name, link);
}

NamedLink World::add_link(const std::string& name, const LinkSpec& spec, bool duplex,
                          bool wireless) {
  const LinkFamily halves = numbering_.links(duplex ? 2 : 1, spec);
  const NamedLink link = {halves.link(0), duplex, wireless};
  declare_link(name, link);
  link_table.add_family(name, link.link.id + (duplex ? 2 : 1), duplex);
  if (duplex) {
    declare_link(name + "_UP", {halves.link(0)});
    declare_link(name + "_DOWN", {halves.link(1)});
  }
  return link;
}

void World::finish() {
  for (const auto& cluster : clusters_)
    nodes.names.numbered().check_apart(cluster->names);
  for (const auto& [name, named] : names_)
    if (nodes.names.numbered().find(name)) refuse_taken_name(name);
  for (Zone& zone : zones_)
    zone.finish();
}

std::shared_ptr<const Cluster> World::lone_cluster() const {
  return groups_.size() == 1 && !clusters_.empty() ? clusters_.front() : nullptr;
}

Point World::point_of(HostId host) const {
  const HostGroup& group = std::ranges::upper_bound(groups_, host, {}, &HostGroup::first)[-1];
  return {group.point.zone, group.point.member + (host - group.first)};
}

// A cluster has fewer switches than links, so a count of earlier links keeps their numbers apart.
std::optional<Ends> World::link_ends(LinkId link) const {
  const auto cluster = std::ranges::upper_bound(clusters_, link, {}, &Cluster::links_end);
  if (cluster == clusters_.end()) return std::nullopt;
  std::optional<Ends> ends = (*cluster)->topology->link_ends(link);
  if (!ends) return std::nullopt;
  const HostId first_host = first_hosts_[cluster - clusters_.begin()];
  const LinkId earlier_links = cluster == clusters_.begin() ? 0 : cluster[-1]->links_end();
  for (Junction* end : {&ends->from, &ends->to})
    *end += is_host(*end) ? first_host : earlier_links;
  return ends;
}

std::optional<Named> World::find(std::string_view name) const {
  if (const auto found = names_.find(name); found != names_.end()) return found->second;
  const std::optional<HostId> host = nodes.names.numbered().find(name);
  if (!host) return std::nullopt;
  return Named{.point = point_of(*host), .host = host};
}

// The names of a cluster's links begin with its own.
std::optional<NamedLink> World::find_link(std::string_view name) const {
  if (const auto found = links_.find(name); found != links_.end()) return found->second;
  const std::size_t end = name.rfind(name.ends_with("_backbone") ? "_backbone" : "_link_");
  const auto owner = names_.find(name.substr(0, end));
  if (owner == names_.end() || !owner->second.zone || !owner->second.zone->cluster)
    return std::nullopt;

  const Cluster& cluster = *owner->second.zone->cluster;
  if (const std::optional<Link> link = cluster.find_link(name)) return NamedLink{*link};
  if (const std::optional<Link> up = cluster.find_link(std::string(name) + "_UP"))
    return NamedLink{*up, true};
  return std::nullopt;
}

std::vector<std::string> World::names() const {
  return keys_of(names_);
}

std::vector<std::string> World::link_names() const {
  return keys_of(links_);
}

}  // namespace tutti::machine
