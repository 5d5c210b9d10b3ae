#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "machine/zones/journey.hpp"
#include "machine/zones/world.hpp"

namespace tutti::machine {
namespace {

std::string describe_zone(const Zone& zone) {
  if (zone.cluster) return zone.cluster->description();
  const auto zones = std::ranges::count_if(zone.members, &Member::inside);
  std::string text = fmt::format("{} zone {} with ", name_of(zone.routing), quote(zone.name));
  if (zones > 0) text += counted(zones, "zone") + ", ";
  if (zones < std::ssize(zone.members))
    text += counted(zone.members.size() - zones, "host or router", "hosts and routers") + ", ";
  return text + counted(zone.passages.size() + zone.bypasses.size() + zone.zone_bypasses.size(),
                        "one-way route");
}

// Routes through nested zones.
class Zones final : public Topology {
 public:
  Zones(std::shared_ptr<const World> world, const ImplicitLinks& implicit)
      : world_(std::move(world)), implicit_(implicit) {
    for (const HostGroup& group : world_->groups())
      first_in_zone_.emplace(group.point.zone, group.first);
  }

  std::string name() const override {
    const std::vector<Member>& outermost = world_->zones().front().members;
    return outermost.size() == 1 ? "zone " + quote(outermost.front().name) : "zones";
  }

  // The first host of a zone keeps its parts' ids apart from those of other zones.
  Enclosures enclosures(HostId host) const override {
    const Point point = world_->point_of(host);
    const HostId first = first_in_zone_.at(point.zone);
    const Enclosures inner = point.zone->cluster
                                 ? point.zone->cluster->topology->enclosures(point.member)
                                 : Enclosures{};
    return {.leaf = first + inner.leaf, .group = first + inner.group};
  }

  std::optional<Ends> link_ends(LinkId link) const override { return world_->link_ends(link); }

  void route(HostId from, HostId to, Route& links) const override {
    const Point source = world_->point_of(from);
    const Point target = world_->point_of(to);
    try {
      find_route(source, target, implicit_, links);
    } catch (const NoRoute& reason) {
      throw NoRoute("there is no route from {} to {}: {}",
                    quote(source.zone->member_name(source.member)),
                    quote(target.zone->member_name(target.member)), reason.what());
    }
  }

 private:
  std::shared_ptr<const World> world_;
  ImplicitLinks implicit_;
  std::map<const Zone*, HostId> first_in_zone_;
};

// Files that were written for job schedulers have hosts without speed or a route to them.
void leave_out_stranded_hosts(PlatformParts& parts, Remarks& remarks) {
  const std::map<HostId, NodeKind>& groups = parts.nodes.groups;
  const auto working =
      std::ranges::find_if(groups, [](const auto& one) { return one.second.speed > 0; });
  if (working == groups.end()) return;
  for (const auto& [first, kind] : groups) {
    if (kind.speed > 0) continue;
    try {
      Route links;
      parts.topology->route(working->first, first, links);
    } catch (const NoRoute&) {
      parts.left_out.push_back(first);
    } catch (const InputError&) {
      continue;  // its route is faulty, which leaving it out would hide
    }
  }
  if (parts.left_out.empty()) return;
  remarks.warnings.push_back(
      fmt::format("hosts with no speed and no route to them, such as {}, get no rank unless a "
                  "hostfile names them",
                  quote(parts.nodes.names.name(parts.left_out.front()))));
}

// Such a host may be meant as its zone's gateway, so SMPI accepts it.
void note_unlinked_hosts(const World& world, Remarks& remarks) {
  for (const HostGroup& group : world.groups()) {
    const Zone& zone = *group.point.zone;
    if (zone.routing != Routing::star || zone.members[group.point.member].up) continue;
    if (zone.members.size() == 1) continue;
    remarks.warnings.push_back(
        fmt::format("the host {} of the zone {} has no <host_link>, so its messages cross no link "
                    "of its own",
                    quote(zone.member_name(group.point.member)), quote(zone.name)));
    return;
  }
}

PlatformParts parts_of_zones(const std::shared_ptr<World>& world, const BuildOptions& options,
                             Remarks& remarks) {
  PlatformParts parts = {
      .nodes = std::move(world->nodes), .links = std::move(world->link_table), .implicit_links = 2};
  const auto add_implicit = [&](const std::string& name, double bandwidth, double latency) {
    const Link link = world->numbering().links(1, {bandwidth, latency, Sharing::fat_pipe}).link(0);
    parts.links.add_family(name, link.id + 1, false);
    return link;
  };
  parts.topology = std::make_shared<Zones>(
      world, ImplicitLinks{
                 add_implicit("__loopback__", options.loopback_bandwidth, options.loopback_latency),
                 add_implicit("(distance)", std::numeric_limits<double>::infinity(), 0)});

  parts.description =
      fmt::format("{} of {}", parts.topology->name(), counted(parts.nodes.names.count(), "host"));
  for (const Zone& zone : world->zones()) {
    if (zone.parent)
      parts.outline.push_back(std::string(2 * static_cast<std::size_t>(zone.depth - 1), ' ') +
                              describe_zone(zone));
  }
  for (const auto& [id, profile] : world->bandwidth_profiles)
    parts.changing_links.push_back({id, &Link::bandwidth, profile.get()});
  for (const auto& [id, profile] : world->latency_profiles)
    parts.changing_links.push_back({id, &Link::latency, profile.get()});
  note_unlinked_hosts(*world, remarks);
  leave_out_stranded_hosts(parts, remarks);
  return parts;
}

}  // namespace

std::unique_ptr<Machine> make_platform(const std::shared_ptr<World>& world,
                                       const BuildOptions& options, Remarks& remarks) {
  const bool has_profiles = !world->nodes.unusual.empty() || !world->bandwidth_profiles.empty() ||
                            !world->latency_profiles.empty();
  const std::shared_ptr<const Cluster> cluster = has_profiles ? nullptr : world->lone_cluster();
  PlatformParts parts = cluster ? parts_of(cluster) : parts_of_zones(world, options, remarks);
  parts.filled_by_name = true;
  return std::make_unique<Machine>(std::move(parts));
}

}  // namespace tutti::machine
