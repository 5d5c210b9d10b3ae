#include <algorithm>

#include "base/text.hpp"
#include "frontends/smpi/xml/reading.hpp"

namespace tutti::machine::xml {
namespace {

// A declared route, and the same from its other end.
struct BothWays {
  Passage there;
  Passage back;
};

void read_crossing(const Element& crossing, const World& world, BothWays& ways) {
  if (crossing.name() != "link_ctn") crossing.refuse("only <link_ctn> belongs in a route");
  crossing.allow_attributes({"id", "direction"});
  crossing.allow_no_children();
  const NamedLink named = read_link_reference(crossing, "id", world);
  const std::string_view direction = crossing.choose("direction", {"NONE", "UP", "DOWN"});
  if (named.duplex && direction == "NONE")
    crossing.refuse("id", "this link is SPLITDUPLEX; add direction=\"UP\" or direction=\"DOWN\"");
  if (!named.duplex && direction != "NONE")
    crossing.refuse("direction", "only a SPLITDUPLEX link has directions; leave it out");
  if (named.wireless) {
    ways.there.fault = fmt::format("{}: messages over the WIFI link {} are not supported",
                                   crossing.place(), quote(crossing.text("id")));
  }
  ways.there.links.emplace_back(named.link).id += direction == "DOWN";
  ways.back.links.emplace_back(named.link).id += direction == "UP";
}

BothWays read_ways(const Element& route, Passage ends, const World& world) {
  BothWays ways = {.there = std::move(ends)};
  for (const Element& crossing : route.children())
    read_crossing(crossing, world, ways);
  if (ways.there.links.empty()) route.refuse("a route needs at least one <link_ctn>");
  std::ranges::reverse(ways.back.links);
  ways.back.entry = ways.there.exit;
  ways.back.exit = ways.there.entry;
  ways.back.fault = ways.there.fault;
  return ways;
}

Point read_own_point(const Element& route, const char* attribute, const Zone& zone,
                     const World& world) {
  const Named named = read_reference(route, attribute, world);
  if (named.zone)
    route.refuse(attribute, "this is a zone; join zones with a <zoneRoute> or <bypassZoneRoute>");
  if (named.point.zone != &zone) {
    route.refuse(
        attribute,
        fmt::format("this belongs to the zone {}, not to {}; join zones with a <zoneRoute>",
                    quote(named.point.zone->name), quote(zone.name)));
  }
  return named.point;
}

// Older versions gave every cluster a router, so files name one that no message of theirs may need.
Point read_gateway(const Element& route, const char* attribute, const Named& end, Reading& reading,
                   std::string& fault) {
  if (!end.zone) return end.point;
  const Cluster* cluster = end.zone->cluster;
  if (cluster && !cluster->has_router() && route.text(attribute) == cluster->router_name) {
    fault = fmt::format(
        "{}: the gateway {} does not exist, since only a FLAT cluster has a router; name one of "
        "its hosts",
        route.place(), quote(cluster->router_name));
    if (reading.missing_routers.insert(cluster).second)
      reading.remarks.warnings.push_back(fault + " if messages are to take this route");
    return {end.zone, 0};
  }
  const Named gateway = read_reference(route, attribute, reading.world);
  if (gateway.zone || !end.zone->holds(gateway.point.zone))
    route.refuse(attribute, fmt::format("a gateway is a host or router inside its zone, {}",
                                        quote(end.zone->name)));
  return gateway.point;
}

BothWays read_ways_between(const Element& route, const Named& from, const Named& to,
                           Reading& reading) {
  if (from.point == to.point) route.refuse("dst", "a route between zones needs two different ones");
  Passage ends;
  ends.entry = read_gateway(route, "gw_src", from, reading, ends.fault);
  ends.exit = read_gateway(route, "gw_dst", to, reading, ends.fault);
  return read_ways(route, std::move(ends), reading.world);
}

bool is_same_way(const Passage& one, const Passage& other) {
  const auto sorted_ids = [](const Passage& passage) {
    std::vector<LinkId> ids;
    for (const Link& link : passage.links)
      ids.push_back(link.id);
    std::ranges::sort(ids);
    return ids;
  };
  return one.entry == other.entry && one.exit == other.exit && sorted_ids(one) == sorted_ids(other);
}

// Old files often write out the way back that they also imply, which does no harm.
void declare_way(const Element& route, Zone& zone, Zone::Ends ends, Passage passage) {
  const auto [entry, is_new] = zone.declared.emplace(ends, zone.passages.size());
  if (is_new) return zone.passages.push_back(std::move(passage));
  if (is_same_way(zone.passages[entry->second], passage)) return;
  route.refuse(
      fmt::format("there is another route from {} to {} already; if the two directions differ, "
                  "give each symmetrical=\"NO\"",
                  quote(zone.member_name(ends.first)), quote(zone.member_name(ends.second))));
}

void declare_route(const Element& route, Zone& zone, MemberId from, MemberId to, BothWays ways) {
  if (zone.routing != Routing::full && zone.routing != Routing::floyd &&
      zone.routing != Routing::dijkstra) {
    route.refuse(fmt::format(
        "the zone {} has {} routing, which takes no routes; use Full, Floyd or Dijkstra",
        quote(zone.name), name_of(zone.routing)));
  }
  const bool symmetrical = route.choose("symmetrical", {"YES", "NO"}) == "YES";
  declare_way(route, zone, {from, to}, std::move(ways.there));
  if (symmetrical && from != to) declare_way(route, zone, {to, from}, std::move(ways.back));
}

}  // namespace

Named read_reference(const Element& element, const char* attribute, const World& world) {
  const std::optional<Named> named =
      element.parse(attribute, [&](std::string_view name) { return world.find(name); });
  if (named) return *named;
  element.refuse(attribute, "there is no such host, router or zone" +
                                offer_near_miss(element.text(attribute), world.names()));
}

void read_route(const Element& route, Zone& zone, Reading& reading) {
  route.allow_attributes({"src", "dst", "symmetrical"});
  const Point from = read_own_point(route, "src", zone, reading.world);
  const Point to = read_own_point(route, "dst", zone, reading.world);
  declare_route(route, zone, from.member, to.member, read_ways(route, {from, to}, reading.world));
}

void read_zone_route(const Element& route, Zone& zone, Reading& reading) {
  route.allow_attributes({"src", "dst", "gw_src", "gw_dst", "symmetrical"});
  const auto read_end = [&](const char* attribute) {
    const Named end = read_reference(route, attribute, reading.world);
    if (end.point.zone != &zone)
      route.refuse(attribute,
                   fmt::format("name a zone that lies directly in {}", quote(zone.name)));
    return end;
  };
  const Named from = read_end("src");
  const Named to = read_end("dst");
  declare_route(route, zone, from.point.member, to.point.member,
                read_ways_between(route, from, to, reading));
}

void read_bypass(const Element& bypass, Zone& zone, Reading& reading) {
  bypass.allow_attributes({"src", "dst"});
  const Point from = read_own_point(bypass, "src", zone, reading.world);
  const Point to = read_own_point(bypass, "dst", zone, reading.world);
  Passage passage = read_ways(bypass, {from, to}, reading.world).there;
  if (!zone.bypasses.emplace(Zone::Ends(from.member, to.member), std::move(passage)).second)
    bypass.refuse("there is a bypass between these two already");
}

void read_zone_bypass(const Element& bypass, Zone& zone, Reading& reading) {
  bypass.allow_attributes({"src", "dst", "gw_src", "gw_dst"});
  const auto read_end = [&](const char* attribute) {
    const Named end = read_reference(bypass, attribute, reading.world);
    if (!end.zone || !zone.holds(end.point.zone))
      bypass.refuse(attribute, fmt::format("name a zone inside {}", quote(zone.name)));
    return end;
  };
  const Named from = read_end("src");
  const Named to = read_end("dst");
  Passage passage = read_ways_between(bypass, from, to, reading).there;
  if (!zone.zone_bypasses.emplace(std::pair(from.zone, to.zone), std::move(passage)).second)
    bypass.refuse("there is a bypass between these two already");
}

}  // namespace tutti::machine::xml
