#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "frontends/smpi/xml/as_toml.hpp"
#include "frontends/smpi/xml/reading.hpp"
#include "frontends/toml/read_machine.hpp"
#include "machine/figures.hpp"

namespace tutti::machine::xml {
namespace {

constexpr HostId max_tabulated_hosts = 256;

Value string_of(std::string_view text) {
  return {.kind = Value::Kind::string, .text = std::string(text)};
}

Value number_of(std::uint32_t number) {
  return {.kind = Value::Kind::literal, .text = std::to_string(number)};
}

Value list_of(const Counts& numbers) {
  Value list = {.kind = Value::Kind::list};
  for (const std::uint32_t number : numbers)
    list.items.push_back(number_of(number));
  return list;
}

// The key must be new to the table.
Value& put(Value& table, std::string_view key, Value value = {}) {
  value.key = key;
  return table.items.emplace_back(std::move(value));
}

void put_figures(Value& table, const LinkSpec& link, bool duplex) {
  put(table, "bandwidth", string_of(bandwidth_text(link.bandwidth)));
  put(table, "latency", string_of(latency_text(link.latency)));
  if (!duplex)
    put(table, "sharing", string_of(link.sharing == Sharing::shared ? "shared" : "fatpipe"));
}

// TOML would take a name with these characters for a list.
std::string plain_name(const std::string& name) {
  if (name.find_first_of("[],") != name.npos)
    throw InputError("{} has a bracket or a comma", quote(name));
  return name;
}

void put_kind(Value& table, const Machine& platform, HostId host) {
  if (platform.host_speed(host) == 0)
    throw InputError("the host {} has no speed", quote(platform.host_name(host)));
  put(table, "cores", number_of(platform.host_cores(host)));
  put(table, "speed", string_of(speed_text(platform.host_speed(host))));

  // What a node does not say, it takes from the first.
  const std::optional<Power>& usual = platform.power(0);
  if (!usual && !platform.power(host)) return;
  const Power power = platform.power(host).value_or(Power());
  put(table, "idle_power", string_of(power_text(power.idle)));
  put(table, "busy_power", string_of(power_text(power.busy)));
  if (power.base || (usual && usual->base))
    put(table, "base_power", string_of(power_text(power.base.value_or(power.idle))));
}

Value listed_names(const Machine& platform) {
  Value names = {.kind = Value::Kind::list};
  for (HostId host = 0; host < platform.host_count(); ++host)
    names.items.push_back(string_of(plain_name(platform.host_name(host))));
  return names;
}

Value write_nodes(const Machine& platform, Value names) {
  Value root;
  put(root, "version", {.kind = Value::Kind::literal, .text = std::string(toml::format_version)});
  Value& nodes = put(root, "nodes");
  put(nodes, "names", std::move(names));
  put_kind(nodes, platform, 0);
  for (HostId host = 1; host < platform.host_count(); ++host) {
    if (platform.host_cores(host) != platform.host_cores(0) ||
        platform.host_speed(host) != platform.host_speed(0) ||
        platform.power(host) != platform.power(0))
      put_kind(put(nodes, platform.host_name(host)), platform, host);
  }
  return root;
}

Value name_pattern(const HostNames& names) {
  std::string numbers;
  for (const NumberRange& range : names.ranges()) {
    numbers += fmt::format("{}{}", numbers.empty() ? "" : ",", range.first);
    if (range.last > range.first) numbers += fmt::format("-{}", range.last);
  }
  return string_of(
      fmt::format("{}[{}]{}", plain_name(names.prefix()), numbers, plain_name(names.suffix())));
}

Value& put_network(Value& root, std::string_view topology) {
  Value& network = put(root, "network");
  put(network, "topology", string_of(topology));
  return network;
}

void put_fat_tree(Value& network, const std::vector<FatTreeLevel>& levels) {
  const auto column = [&](std::uint32_t FatTreeLevel::*figure) {
    Counts counts;
    for (const FatTreeLevel& level : levels)
      counts.push_back(level.*figure);
    return list_of(counts);
  };
  put(network, "children", column(&FatTreeLevel::children));
  put(network, "parents", column(&FatTreeLevel::parents));
  put(network, "cables", column(&FatTreeLevel::cables));
}

void put_dragonfly(Value& network, const DragonflyShape& shape) {
  put(network, "groups", number_of(shape.groups));
  put(network, "chassis", number_of(shape.chassis));
  put(network, "routers", number_of(shape.routers));
  put(network, "nodes_per_router", number_of(shape.hosts));
  put(network, "group_cables", number_of(shape.group_cables));
  put(network, "chassis_cables", number_of(shape.chassis_cables));
  put(network, "router_cables", number_of(shape.router_cables));
  put(network, "routing", string_of("smpi"));
}

bool fits_a_shape(const Cluster& cluster) {
  const auto* levels = std::get_if<std::vector<FatTreeLevel>>(&cluster.shape);
  return !levels ||
         std::uint64_t{levels->front().parents} * levels->front().cables <= most_node_cables;
}

Value write_cluster(const Cluster& cluster, const Machine& platform) {
  Value root = write_nodes(platform, name_pattern(cluster.names));
  if (const auto* sides = std::get_if<Counts>(&cluster.shape))
    put(put_network(root, "torus"), "sides", list_of(*sides));
  else if (const auto* levels = std::get_if<std::vector<FatTreeLevel>>(&cluster.shape))
    put_fat_tree(put_network(root, "fat-tree"), *levels);
  else if (const auto* dragonfly = std::get_if<DragonflyShape>(&cluster.shape))
    put_dragonfly(put_network(root, "dragonfly"), *dragonfly);
  else
    put_network(root, "crossbar");

  Value& network = root["network"];
  put_figures(network, cluster.wiring.cable, cluster.wiring.duplex);
  if (const auto* backbone = std::get_if<std::optional<LinkSpec>>(&cluster.shape);
      backbone && *backbone) {
    const LinkSpec& link = **backbone;
    put(network, "backbone_bandwidth", string_of(bandwidth_text(link.bandwidth)));
    put(network, "backbone_latency", string_of(latency_text(link.latency)));
    if (link.sharing == Sharing::fat_pipe) put(network, "backbone_sharing", string_of("fatpipe"));
  }
  if (cluster.wiring.limiter)
    put(network, "limiter", string_of(bandwidth_text(*cluster.wiring.limiter)));
  return root;
}

// A graph numbers its hosts first, and breaks ties between shortest paths as Floyd's routing does.
// So the rules differ only under Dijkstra's routing, or if a router is declared before a host.
bool breaks_ties_as_a_graph(const Zone& zone, const std::vector<MemberId>& number, HostId hosts) {
  if (zone.routing == Routing::floyd && std::ranges::is_sorted(number)) return true;
  std::vector<ShortestPaths::Edge> edges(zone.passages.size());
  std::vector<std::vector<MemberId>> neighbours(number.size());
  for (const auto& [ends, index] : zone.declared) {
    edges[index] = {number[ends.first], number[ends.second], 1};
    if (ends.first != ends.second) neighbours[ends.first].push_back(ends.second);
  }
  const ShortestPaths graph(number.size(), std::move(edges), ShortestPaths::Ties::floyd);

  std::set<MemberId> starts;  // a host with one cable has the paths of its neighbour
  for (MemberId member = 0; member < number.size(); ++member) {
    if (number[member] < hosts)
      starts.insert(neighbours[member].size() == 1 ? neighbours[member][0] : member);
  }
  for (const MemberId from : starts) {
    for (const MemberId to : starts)
      if (from != to && zone.chains->find(from, to) != graph.find(number[from], number[to]))
        return false;
  }
  return true;
}

bool joins_all_hosts(const Zone& zone, const std::vector<MemberId>& number, HostId hosts) {
  const std::uint64_t pairs = std::ranges::count_if(zone.declared, [&](const auto& route) {
    const auto [from, to] = route.first;
    return from != to && number[from] < hosts && number[to] < hosts;
  });
  return pairs == std::uint64_t{hosts} * (hosts - 1);
}

// The name of the cable whose two directions these links are, if they are.
std::optional<std::string> cable_of(LinkId there, LinkId back, const World& world,
                                    const Machine& platform) {
  std::string name = platform.link_name(there);
  if (there == back) return name;
  name = name.substr(0, name.rfind('_'));
  const std::optional<NamedLink> cable = world.find_link(name);
  if (!cable || !cable->duplex || std::min(there, back) != cable->link.id ||
      std::max(there, back) != cable->link.id + 1)
    return std::nullopt;
  return name;
}

// Nothing, unless a graph has the same routes. For that, all the hosts must be in one zone, and
// each of its routes must be one link, which serves both directions and no other route.
std::optional<Value> write_graph(const World& world, const Machine& platform) {
  const Zone& zone = *world.groups().front().point.zone;
  if (zone.cluster || !zone.bypasses.empty()) return std::nullopt;
  if (std::ranges::any_of(zone.members, &Member::inside)) return std::nullopt;

  Value switches = {.kind = Value::Kind::list};
  const HostId hosts = platform.host_count();
  std::vector<MemberId> number;  // in the graph, of each member
  for (const Member& member : zone.members) {
    const std::optional<HostId> host = platform.find_host(member.name);
    number.push_back(host.value_or(hosts + switches.items.size()));
    if (!host) switches.items.push_back(string_of(plain_name(member.name)));
  }
  if (number.size() != hosts + switches.items.size()) return std::nullopt;

  Value links;
  std::set<LinkId> used;
  for (const Passage& there : zone.passages) {
    if (there.entry == there.exit) continue;
    const auto reverse = zone.declared.find({there.exit.member, there.entry.member});
    if (reverse == zone.declared.end() || there.links.size() != 1 || !there.fault.empty())
      return std::nullopt;
    const Passage& back = zone.passages[reverse->second];
    if (&back < &there) continue;
    const Link& link = there.links.front();
    const LinkId back_id = back.links.front().id;
    const std::optional<std::string> name = cable_of(link.id, back_id, world, platform);
    if (!name || used.contains(link.id) || used.contains(back_id)) return std::nullopt;
    used.insert({link.id, back_id});
    Value& cable = put(links, *name);
    put(cable, "from", string_of(zone.member_name(there.entry.member)));
    put(cable, "to", string_of(zone.member_name(there.exit.member)));
    put_figures(cable, {link.bandwidth, link.latency, link.sharing}, link.id != back_id);
  }
  if (!(zone.chains ? breaks_ties_as_a_graph : joins_all_hosts)(zone, number, hosts))
    return std::nullopt;

  Value root = write_nodes(platform, listed_names(platform));
  Value& network = put_network(root, "graph");
  if (!switches.items.empty()) put(network, "switches", std::move(switches));
  put(root, "link", std::move(links));
  return root;
}

Value write_route_table(const Machine& platform) {
  if (platform.host_count() > max_tabulated_hosts) throw InputError("its routes would change");
  Value root = write_nodes(platform, listed_names(platform));
  put_network(root, "routes");
  Value links;
  Value routes;
  std::set<LinkId> declared;
  for (HostId from = 0; from < platform.host_count(); ++from) {
    Value& source = put(routes, platform.host_name(from));
    for (HostId to = 0; to < platform.host_count(); ++to) {
      if (from == to) continue;
      Route route;
      platform.route(from, to, route);
      Value& crossings = put(source, platform.host_name(to), {.kind = Value::Kind::list});
      for (const Link& link : route) {
        if (std::isinf(link.bandwidth)) throw InputError("it has distances by coordinates");
        const std::string name = platform.link_name(link.id);
        crossings.items.push_back(string_of(name));
        if (!declared.insert(link.id).second) continue;
        put_figures(put(links, name), {link.bandwidth, link.latency, link.sharing}, false);
      }
    }
  }
  put(root, "link", std::move(links));
  put(root, "route", std::move(routes));
  return root;
}

// In the shortest of the three forms that has the same routes.
Value write_platform(const World& world, const Machine& platform) {
  if (const auto cluster = world.lone_cluster(); cluster && fits_a_shape(*cluster))
    return write_cluster(*cluster, platform);
  if (std::optional<Value> graph = write_graph(world, platform)) return std::move(*graph);
  return write_route_table(platform);
}

}  // namespace

Value write_toml(const std::string& path) {
  const Document document(path);
  if (document.root().name() != "platform")
    document.root().refuse("a skeleton is a <platform>, a file that ends in .toml, or a preset");
  Remarks remarks;
  const std::shared_ptr<World> world = read_world(document.root(), {}, remarks);
  const std::unique_ptr<Machine> platform = make_platform(world, {}, remarks);
  if (!platform->changing_links().empty())
    throw InputError("{}: TOML has no profiles of bandwidth or latency; take them out", path);

  try {
    // It is read back, since TOML has limits of its own.
    Value root = toml::parse(toml::to_text(write_platform(*world, *platform)), "the TOML");
    toml::read_machine(root, "", {}, {});
    return root;
  } catch (const InputError& obstacle) {
    throw InputError(
        "{}: this cannot be written as TOML ({}). What can is one <cluster>, one zone with a link "
        "for each route, or at most {} hosts with all their routes",
        path, obstacle.what(), max_tabulated_hosts);
  }
}

}  // namespace tutti::machine::xml
