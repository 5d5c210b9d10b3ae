#include "platform/zones/zoned_platform.hpp"

#include <algorithm>
#include <limits>
#include <queue>

#include "platform/zones/journey.hpp"
#include "support/text.hpp"

namespace tutti::platform {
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

class ZonedPlatform final : public Platform {
 public:
  ZonedPlatform(World world, const BuildOptions& options) : world_(std::move(world)) {
    constexpr double unbounded = std::numeric_limits<double>::infinity();
    const LinkSpec loopback = {options.loopback_bandwidth, options.loopback_latency,
                               Sharing::fat_pipe};
    implicit_.loopback = world_.numbering().links(1, loopback).link(0);
    implicit_.distance = world_.numbering().links(1, {unbounded, 0, Sharing::fat_pipe}).link(0);
    for (const HostGroup& group : world_.groups())
      first_in_zone_.emplace(group.point.zone, group.first);
    find_stranded_hosts();
  }

  const std::vector<HostId>& stranded() const { return stranded_; }

  std::string description() const override {
    const std::vector<Member>& outermost = world_.zones().front().members;
    const std::string name =
        outermost.size() == 1 ? "zone " + quote(outermost.front().name) : "zones";
    return fmt::format("{} of {}", name, counted(host_count(), "host"));
  }

  std::vector<std::string> outline() const override {
    std::vector<std::string> lines;
    for (const Zone& zone : world_.zones()) {
      if (zone.parent)
        lines.push_back(std::string(2 * static_cast<std::size_t>(zone.depth - 1), ' ') +
                        describe_zone(zone));
    }
    return lines;
  }

  HostId host_count() const override { return world_.host_count(); }

  std::string host_name(HostId host) const override {
    const Point point = world_.point_of(host);
    return point.zone->member_name(point.member);
  }

  std::optional<HostId> find_host(std::string_view name) const override {
    const std::optional<Named> named = world_.find(name);
    return named ? named->host : std::nullopt;
  }

  double host_speed(HostId host) const override { return world_.group_of(host).traits.speed; }
  std::uint32_t host_cores(HostId host) const override {
    return world_.group_of(host).traits.cores;
  }

  const Profile* speed_profile(HostId host) const override {
    const auto found = world_.speed_profiles.find(host);
    return found == world_.speed_profiles.end() ? nullptr : found->second.get();
  }

  std::span<const Setting> host_settings(HostId host) const override {
    return world_.group_of(host).traits.settings;
  }

  std::vector<HostId> unlike_hosts() const override {
    std::vector<HostId> hosts;
    for (const HostGroup& group : world_.groups()) {
      hosts.push_back(group.first);
      const Cluster* cluster = group.point.zone->cluster;
      if (cluster && cluster->host_count() > 1)
        hosts.push_back(group.first + cluster->host_count() - 1);
    }
    return hosts;
  }

  std::vector<HostId> first_hosts(HostId count) const override;

  // The first host of a zone keeps its parts' ids apart from those of other zones.
  Enclosures enclosures(HostId host) const override {
    const Point point = world_.point_of(host);
    const HostId first = first_in_zone_.at(point.zone);
    const Enclosures inner =
        point.zone->cluster ? point.zone->cluster->enclosures(point.member) : Enclosures{};
    return {.leaf = first + inner.leaf, .group = first + inner.group};
  }

  LinkId link_count() const override { return implicit_.distance.id + 1; }
  LinkId declared_link_count() const override { return implicit_.loopback.id; }

  std::string link_name(LinkId link) const override {
    if (link == implicit_.loopback.id) return "__loopback__";
    return link == implicit_.distance.id ? "(distance)" : world_.link_name(link);
  }

  std::optional<Ends> link_ends(LinkId link) const override { return world_.link_ends(link); }

  std::vector<ChangingLink> changing_links() const override {
    std::vector<ChangingLink> links;
    for (const auto& [id, profile] : world_.bandwidth_profiles)
      links.push_back({id, &Link::bandwidth, profile.get()});
    for (const auto& [id, profile] : world_.latency_profiles)
      links.push_back({id, &Link::latency, profile.get()});
    return links;
  }

  void route(HostId from, HostId to, Route& links) const override {
    try {
      find_route(world_.point_of(from), world_.point_of(to), implicit_, links);
    } catch (const NoRoute& reason) {
      throw NoRoute("there is no route from {} to {}: {}", quote(host_name(from)),
                    quote(host_name(to)), reason.what());
    }
  }

 private:
  // Files that were written for job schedulers have such hosts, which run no job.
  void find_stranded_hosts() {
    const std::vector<HostGroup>& groups = world_.groups();
    const auto working =
        std::ranges::find_if(groups, [](const HostGroup& one) { return one.traits.speed > 0; });
    if (working == groups.end()) return;
    for (const HostGroup& group : groups) {
      if (group.traits.speed > 0) continue;
      try {
        Route links;
        find_route(working->point, group.point, implicit_, links);
      } catch (const NoRoute&) {
        stranded_.push_back(group.first);
      } catch (const InputError&) {
        continue;  // its route is faulty, which leaving it out would hide
      }
    }
  }

  World world_;
  ImplicitLinks implicit_;
  std::map<const Zone*, HostId> first_in_zone_;
  std::vector<HostId> stranded_;  // the first of each group without speed or a route to it
};

// Merges the groups, each of which can list its own hosts by name.
std::vector<HostId> ZonedPlatform::first_hosts(HostId count) const {
  std::vector<std::vector<HostId>> lists;  // each with its next host last
  using Next = std::pair<std::string, std::size_t>;
  std::priority_queue<Next, std::vector<Next>, std::greater<>> next;
  for (const HostGroup& group : world_.groups()) {
    if (std::ranges::binary_search(stranded_, group.first)) continue;
    const Cluster* cluster = group.point.zone->cluster;
    std::vector<HostId>& list = lists.emplace_back(1, 0);
    if (cluster) list = cluster->first_hosts(std::clamp(count, HostId{1}, cluster->host_count()));
    for (HostId& host : list)
      host += group.first;
    std::ranges::reverse(list);
    next.emplace(host_name(list.back()), lists.size() - 1);
  }

  std::vector<HostId> hosts;
  while (hosts.size() < count && !next.empty()) {
    const std::size_t index = next.top().second;
    next.pop();
    hosts.push_back(lists[index].back());
    lists[index].pop_back();
    if (!lists[index].empty()) next.emplace(host_name(lists[index].back()), index);
  }
  return hosts;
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

}  // namespace

std::unique_ptr<Platform> make_platform(World world, const BuildOptions& options,
                                        Remarks& remarks) {
  if (std::unique_ptr<Cluster> cluster = world.take_lone_cluster()) return cluster;
  note_unlinked_hosts(world, remarks);
  auto platform = std::make_unique<ZonedPlatform>(std::move(world), options);
  if (const std::vector<HostId>& stranded = platform->stranded(); !stranded.empty()) {
    remarks.warnings.push_back(
        fmt::format("hosts with no speed and no route to them, such as {}, get no rank unless a "
                    "hostfile names them",
                    quote(platform->host_name(stranded.front()))));
  }
  return platform;
}

}  // namespace tutti::platform
