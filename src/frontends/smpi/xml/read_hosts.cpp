#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"
#include "frontends/smpi/xml/properties.hpp"
#include "frontends/smpi/xml/reading.hpp"
#include "machine/names.hpp"

namespace tutti::machine::xml {
namespace {

// A cabinet's hosts are kept one by one.
constexpr HostId max_cabinet_hosts = 1 << 18;

std::vector<double> parse_speeds(std::string_view text) {
  const std::vector<std::string_view> states = split(text, ',');
  // "2,5Gf" would otherwise be 2 flop/s.
  if (states.size() > 1 && parse_whole_number(states[0]) && !parse_number(states[1]))
    throw InputError("write decimals with a point, and give each speed of a list its unit");
  std::vector<double> speeds;
  speeds.reserve(states.size());
  for (const std::string_view state : states)
    speeds.push_back(parse_speed(state));
  return speeds;
}

// A list has one speed for each power state.
std::vector<double> read_speeds(const Element& host) {
  if (host.has("power") && host.has("speed"))
    host.refuse("power", "this is the old name of 'speed'; give only one of them");
  return host.parse(host.has("power") ? "power" : "speed", parse_speeds);
}

// A host stays in the state that it starts in.
std::size_t read_power_state(const Element& host, std::size_t states) {
  // Version 3 declared its default as "0.0".
  if (!host.has("pstate") || host.text("pstate") == "0.0") return 0;
  return host.parse("pstate", [&](std::string_view text) {
    const std::optional<std::uint64_t> state = parse_whole_number(text);
    if (!state || *state >= states)
      throw InputError("write the index of one of its speeds, from 0 to {}", states - 1);
    return *state;
  });
}

Coordinates parse_coordinates(std::string_view text) {
  constexpr double an_hour = 3600e3;
  const std::vector<std::string_view> fields = words(text);
  Coordinates coordinates{};
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    const auto number =
        fields.size() == coordinates.size() ? parse_number(fields[i]) : std::nullopt;
    if (!number || std::abs(*number) > an_hour)
      throw InputError(
          "write three numbers of milliseconds, at most an hour each, like \"20.5 -8 1.2\"");
    coordinates[i] = *number;
  }
  return coordinates;
}

void read_coordinates(const Element& element, const Zone& zone, Member& member) {
  if (zone.routing == Routing::vivaldi && element.has_text("coordinates"))
    member.coordinates = element.parse("coordinates", parse_coordinates);
}

Member& declare_host(const Element& element, Zone& zone, Reading& reading) {
  NodeKind kind = read_node_kind(element, reading.remarks);
  element.parse("id", [&](std::string_view name) {
    reading.world.add_host(zone, checked_name(name), std::move(kind));
  });
  read_host_changes(element, reading.world.host_count() - 1, reading);
  read_coordinates(element, zone, zone.members.back());
  return zone.members.back();
}

void add_own_links(Member& host, const LinkSpec& up, const LinkSpec& down, World& world) {
  host.up = world.add_link("link_" + host.name + "_UP", up, false).link;
  host.down = world.add_link("link_" + host.name + "_DOWN", down, false).link;
}

}  // namespace

NodeKind read_node_kind(const Element& host, Remarks& remarks) {
  const std::vector<double> speeds = read_speeds(host);
  const std::size_t state = read_power_state(host, speeds.size());
  NodeKind kind{.speed = speeds[state],
                .inside = {.cores = host.parse_or("core", parse_count, std::uint32_t{1})}};
  HostProperties properties = read_host_properties(host, speeds.size(), remarks);
  kind.settings = std::move(properties.settings);
  if (!properties.powers.empty()) kind.power = properties.powers[state];
  return kind;
}

HostNames read_host_names(const Element& cluster) {
  const auto parse_affix = [](std::string_view text) {
    return text.empty() ? "" : checked_name(text);
  };
  const std::string prefix = cluster.parse("prefix", parse_affix);
  const std::string suffix = cluster.parse("suffix", parse_affix);
  return cluster.parse("radical", [&](std::string_view text) {
    return HostNames(prefix, parse_ranges(text), suffix);
  });
}

void read_host(const Element& host, Zone& zone, Reading& reading) {
  host.allow_attributes({"id", "speed", "power", "core", "pstate", "coordinates", "speed_file",
                         "availability", "availability_file", "state", "state_file"});
  declare_host(host, zone, reading);
}

void read_router(const Element& router, Zone& zone, Reading& reading) {
  router.allow_attributes({"id", "coordinates"});
  router.allow_no_children();
  router.parse("id",
               [&](std::string_view name) { reading.world.add_router(zone, checked_name(name)); });
  read_coordinates(router, zone, zone.members.back());
}

void read_peer(const Element& peer, Zone& zone, Reading& reading) {
  peer.allow_attributes({"id", "speed", "power", "bw_in", "bw_out", "lat", "coordinates",
                         "speed_file", "availability_file", "state_file"});
  require_routing(peer, zone, Routing::vivaldi);
  if (peer.has("lat")) reading.remarks.without_effect.emplace("the 'lat' of peers");
  const LinkSpec up = {read_bandwidth(peer, "bw_out"), 0};
  const LinkSpec down = {read_bandwidth(peer, "bw_in"), 0};
  Member& host = declare_host(peer, zone, reading);
  peer.parse("id", [&](std::string_view) { add_own_links(host, up, down, reading.world); });
}

void read_cabinet(const Element& cabinet, Zone& zone, Reading& reading) {
  cabinet.allow_attributes({"id", "prefix", "suffix", "radical", "speed", "power", "bw", "lat"});
  cabinet.allow_no_children();
  require_routing(cabinet, zone, Routing::star);
  const HostNames names = read_host_names(cabinet);
  const NodeKind kind = read_node_kind(cabinet, reading.remarks);
  const LinkSpec link = {read_bandwidth(cabinet, "bw"), cabinet.parse("lat", parse_latency)};
  cabinet.parse("radical", [&](std::string_view) {
    reading.cabinet_hosts += names.count();
    if (reading.cabinet_hosts > max_cabinet_hosts)
      throw InputError("cabinets may have at most {} hosts in all; use a <cluster>",
                       max_cabinet_hosts);
    for (HostId index = 0; index < names.count(); ++index)
      add_own_links(reading.world.add_host(zone, names.name(index), kind), link, link,
                    reading.world);
  });
}

}  // namespace tutti::machine::xml
