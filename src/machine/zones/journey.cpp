#include "machine/zones/journey.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace tutti::machine {
namespace {

// The deepest zone that holds two points, and its members that do.
struct Fork {
  const Zone* zone;
  MemberId from;
  MemberId to;
};

Fork fork_of(Point from, Point to) {
  while (from.zone != to.zone) {
    Point& deeper = from.zone->depth >= to.zone->depth ? from : to;
    deeper = {deeper.zone->parent, deeper.zone->place};
  }
  return {from.zone, from.member, to.member};
}

[[noreturn]] void refuse_fork(const Fork& fork, std::string_view advice) {
  const Zone& zone = *fork.zone;
  throw NoRoute("{} has no way from {} to {}; {}",
                zone.parent ? "the zone " + quote(zone.name) : "the platform",
                quote(zone.member_name(fork.from)), quote(zone.member_name(fork.to)), advice);
}

std::string_view how_to_join(const Zone& zone) {
  if (zone.routing == Routing::star) return "give each host its links with a <host_link>";
  if (zone.routing == Routing::vivaldi)
    return "give them different coordinates, or declare them as <peer>, with links";
  return "declare a <route> between them";
}

// From the innermost outwards, without `limit` itself.
std::vector<const Zone*> zones_around(Point point, const Zone* limit) {
  std::vector<const Zone*> zones;
  for (const Zone* zone = point.zone; zone != limit; zone = zone->parent)
    zones.push_back(zone);
  return zones;
}

// The one between the innermost zones wins.
const Passage* find_zone_bypass(const Zone& zone, Point from, Point to) {
  if (zone.zone_bypasses.empty()) return nullptr;
  const std::vector<const Zone*> sources = zones_around(from, &zone);
  const std::vector<const Zone*> targets = zones_around(to, &zone);
  for (std::size_t outer = 0; outer < std::max(sources.size(), targets.size()); ++outer) {
    for (std::size_t inner = 0; inner <= outer; ++inner) {
      for (const auto& [i, j] : {std::pair(inner, outer), std::pair(outer, inner)}) {
        if (i >= sources.size() || j >= targets.size()) continue;
        const auto found = zone.zone_bypasses.find({sources[i], targets[j]});
        if (found != zone.zone_bypasses.end()) return &found->second;
      }
    }
  }
  return nullptr;
}

// A message on its way. A gateway lies deeper than the zone that names it, so the recursion ends.
class Journey {
 public:
  Journey(Point start, const ImplicitLinks& implicit, Route& links)
      : at_(start), implicit_(implicit), links_(links) {}

  // To where it is already, it takes that point's route to itself.
  void travel(Point goal) {
    const Fork fork = fork_of(at_, goal);
    if (const Passage* bypass = find_zone_bypass(*fork.zone, at_, goal)) {
      // Unlike elsewhere, SMPI does not skip these legs when a host is its own gateway.
      travel(bypass->entry);
      cross(*bypass);
      return travel(goal);
    }
    join(fork);
    if (goal.zone != fork.zone) move_to(goal);
    at_ = goal;
  }

 private:
  void move_to(Point point) {
    if (at_ != point) travel(point);
  }

  void cross(const Passage& passage) {
    if (!passage.fault.empty()) throw InputError("{}", passage.fault);
    move_to(passage.entry);
    links_.insert(links_.end(), passage.links.begin(), passage.links.end());
    at_ = passage.exit;
  }

  void join(const Fork& fork) {
    const Zone& zone = *fork.zone;
    if (zone.cluster) return zone.cluster->join(fork.from, fork.to, links_);
    const auto bypass = zone.bypasses.find({fork.from, fork.to});
    if (bypass != zone.bypasses.end()) return cross(bypass->second);

    const bool of_points = !zone.members[fork.from].inside && !zone.members[fork.to].inside;
    if (zone.routing == Routing::full) return join_directly(fork, of_points);
    if (zone.chains) return join_by_chain(fork, of_points);
    if (zone.routing == Routing::star && of_points) return join_in_star(fork);
    if (zone.routing == Routing::vivaldi && of_points) return join_by_distance(fork);
    if (zone.routing == Routing::wifi) refuse_fork(fork, "messages over Wifi are not supported");
    if (fork.from == fork.to) return;
    if (zone.routing == Routing::none) refuse_fork(fork, "its routing is None");
    refuse_fork(fork,
                fmt::format("{} routing between zones is not supported", name_of(zone.routing)));
  }

  // As in SMPI, a host reaches its zone's gateway for free if no route between them is declared.
  void join_directly(const Fork& fork, bool of_points) {
    const auto found = fork.zone->declared.find({fork.from, fork.to});
    if (found != fork.zone->declared.end()) return cross(fork.zone->passages[found->second]);
    if (fork.from == fork.to) links_.push_back(implicit_.loopback);
    if (!of_points) refuse_fork(fork, "declare a <zoneRoute> between them");
  }

  void join_by_chain(const Fork& fork, bool of_points) {
    const Zone& zone = *fork.zone;
    // To itself, Floyd prefers a round trip to a declared route with more links.
    const bool may_cycle =
        zone.routing == Routing::floyd && zone.declared.contains({fork.from, fork.to});
    if (fork.from == fork.to && !may_cycle) return join_directly(fork, true);
    const std::vector<ShortestPaths::EdgeId> chain = zone.chains->find(fork.from, fork.to);
    if (chain.empty())
      refuse_fork(fork, fmt::format("declare routes that join them, with <{}>",
                                    of_points ? "route" : "zoneRoute"));
    for (const ShortestPaths::EdgeId index : chain)
      cross(zone.passages[index]);
  }

  void join_in_star(const Fork& fork) {
    const Member& from = fork.zone->members[fork.from];
    const Member& to = fork.zone->members[fork.to];
    const auto start = std::ssize(links_);
    const auto add_once = [&](const std::optional<Link>& link) {
      if (link &&
          std::ranges::count(links_.begin() + start, links_.end(), link->id, &Link::id) == 0)
        links_.push_back(*link);
    };
    add_once(from.up);
    if (from.up || to.down) add_once(fork.zone->backbone);
    add_once(to.down);
  }

  void join_by_distance(const Fork& fork) {
    const Member& from = fork.zone->members[fork.from];
    const Member& to = fork.zone->members[fork.to];
    if (!from.coordinates || !to.coordinates) refuse_fork(fork, "give both their coordinates");
    const Coordinates& a = *from.coordinates;
    const Coordinates& b = *to.coordinates;
    Link distance = implicit_.distance;
    distance.latency =
        (std::hypot(a[0] - b[0], a[1] - b[1]) + std::abs(a[2]) + std::abs(b[2])) / 1000;
    if (from.up) links_.push_back(*from.up);
    if (distance.latency > 0) links_.push_back(distance);
    if (to.down) links_.push_back(*to.down);
  }

  Point at_;
  const ImplicitLinks& implicit_;
  Route& links_;
};

}  // namespace

void find_route(Point from, Point to, const ImplicitLinks& implicit, Route& links) {
  const std::size_t start = links.size();
  Journey(from, implicit, links).travel(to);
  if (links.size() > start) return;
  if (from != to) refuse_fork(fork_of(from, to), how_to_join(*fork_of(from, to).zone));
  links.push_back(implicit.loopback);
}

}  // namespace tutti::machine
