#include "frontends/toml/read_machine.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "frontends/toml/presets/presets.hpp"
#include "frontends/toml/read_gpus.hpp"
#include "machine/figures.hpp"
#include "machine/names.hpp"
#include "machine/topologies/common/fabric.hpp"

namespace tutti::machine::toml {
namespace {

// The nodes and network of a file, while its tables are applied to them.
struct MachineParts {
  Nodes nodes;  // in one group
  Fabric fabric;
  Gpus gpus;
  std::vector<std::string> conditions;  // as KEY=VALUE, for the description
};

std::vector<std::string> names_in_key(const Entry& entry) {
  std::vector<std::string> names;
  entry.blamed_for([&] { expand_names(entry.key(), names); });
  return names;
}

const std::vector<std::string> keys_of_a_kind = {
    "cores",        "speed",           "core_speed", "sockets",
    "numa_domains", "cores_per_cache", "cache",      "memory_bandwidth",
    "idle_power",   "busy_power",      "base_power"};

Inside read_inside(const Entry& table, Inside inside) {
  const auto to_size = [](std::string_view text) { return static_cast<double>(parse_bytes(text)); };
  inside.cores = table.parse_or("cores", to_count, inside.cores);
  inside.sockets = table.parse_or("sockets", to_count, inside.sockets);
  inside.numa_domains = table.parse_or("numa_domains", to_count,
                                       table.has("sockets") ? inside.sockets : inside.numa_domains);
  inside.cores_per_cache = table.parse_or("cores_per_cache", to_count, inside.cores_per_cache);
  inside.cache = table.parse_or("cache", to_size, inside.cache);
  inside.memory_bandwidth =
      table.parse_or("memory_bandwidth", to_bandwidth, inside.memory_bandwidth);
  inside.nics = table.parse_or("nics", to_count, inside.nics);
  if (inside.numa_domains % inside.sockets != 0) {
    table["numa_domains"].refuse(fmt::format("count those of the whole node: a multiple of its {}",
                                             counted(inside.sockets, "socket")));
  }
  // Fewer cores, as from --set nodes.cores=1, leave the other parts of the node unused.
  inside.sockets = std::min(inside.sockets, inside.cores);
  inside.numa_domains =
      std::min(inside.numa_domains, inside.cores / inside.sockets * inside.sockets);
  return inside;
}

bool is_in_preset(const Entry& entry) {
  return find_file(presets(), entry.place().substr(0, entry.place().rfind(':'))) != nullptr;
}

std::optional<Power> read_power(const Entry& table, std::optional<Power> usual) {
  if (!table.has("idle_power") && !table.has("busy_power") && !table.has("base_power"))
    return usual;
  if (!usual && !(table.has("idle_power") && table.has("busy_power")))
    table.refuse("energy needs both 'idle_power' and 'busy_power'");
  Power power = usual.value_or(Power());
  power.idle = table.parse_or("idle_power", to_watts, power.idle);
  power.busy = table.parse_or("busy_power", to_watts, power.busy);
  if (table.has("base_power")) power.base = table["base_power"].parse(to_watts);
  return power;
}

NodeKind read_kind(const Entry& table, NodeKind kind) {
  kind.inside = read_inside(table, kind.inside);
  kind.power = read_power(table, kind.power);
  kind.speed = table.parse_or("speed", to_speed, kind.speed);
  kind.speed_is_chosen |= table.has("speed") && !is_in_preset(table["speed"]);
  kind.core_speed = table.parse_or("core_speed", to_factor, kind.core_speed);
  return kind;
}

// None, if the file leaves the number of nodes open.
std::optional<Names> read_node_names(const Entry& nodes) {
  if (!nodes.has("names")) {
    if (!nodes.has("count")) return std::nullopt;
    return Names(nodes["count"].parse(to_count));
  }
  const std::vector<std::string> listed = read_names(nodes["names"]);
  if (nodes.has("count") && nodes["count"].parse(to_count) != listed.size())
    nodes["count"].refuse(fmt::format("'names' lists {}; give only one of the two", listed.size()));
  Names names;
  nodes["names"].blamed_for([&] {
    for (const std::string& name : listed)
      names.add(name);
  });
  return names;
}

void read_unusual_nodes(const Entry& table, Nodes& nodes) {
  table.allow(keys_of_a_kind);
  for (const std::string& name : names_in_key(table)) {
    const std::optional<HostId> node = nodes.names.find(name);
    if (!node) table.refuse("there is no node " + quote(name) + nodes.names.advice_on(name));
    nodes.single_out(*node) = read_kind(table, nodes.kind(*node));
  }
}

Fabric read_fabric(const FabricRequest& request) {
  std::vector<std::string> all;
  for (const TopologyKind& kind : topology_kinds())
    all.emplace_back(kind.name);
  const Entry& network = request.network;
  if (!network.has("topology")) {
    for (const Entry& child : network.children()) {
      if (near_miss(child.key(), {"topology"}) != nullptr)
        child.refuse("there is no such key; did you mean 'topology'?");
    }
    network.refuse("'topology' is missing; " + offer_choices("", all));
  }
  const std::string topology = network.choose("topology", all);
  if (request.root.has("route") && topology != "routes")
    request.root["route"].refuse("this needs topology = \"routes\"");
  return topology_kinds()[std::ranges::find(all, topology) - all.begin()].read(request);
}

const std::vector<std::string> scalable_figures = {"bandwidth", "latency", "speed", "memory"};

// The nodes and links that a key names.
struct Selection {
  std::set<HostId> nodes;
  std::vector<LinkSpan> links;
};

Selection select(const Entry& entry, const MachineParts& parts) {
  Selection chosen;
  for (const std::string& name : names_in_key(entry)) {
    if (const std::optional<HostId> node = parts.nodes.names.find(name)) {
      chosen.nodes.insert(*node);
    } else if (const std::optional<LinkSpan> links = parts.fabric.links.find(name)) {
      chosen.links.push_back(*links);
    } else {
      const std::string advice = offer_near_miss(name, parts.fabric.links.family_names());
      entry.refuse(fmt::format("there is no node or link {}{}", quote(name),
                               advice.empty() ? parts.nodes.names.advice_on(name) : advice));
    }
  }
  return chosen;
}

// A node stands for its own cables. One between two chosen nodes counts once.
void scale_links(const Entry& entry, const Selection& chosen, LinkFactors factors, Fabric& fabric) {
  if (factors.bandwidth == 1 && factors.latency == 1) return;
  if (!chosen.nodes.empty() && !fabric.links_of)
    entry.refuse("a route table does not say which links are a node's; name the links");
  std::set<LinkId> attached;
  for (const HostId node : chosen.nodes)
    attached.merge(fabric.links_of(node));
  for (const LinkId link : attached)
    fabric.links.scale({link, link + 1}, factors);
  for (const LinkSpan& span : chosen.links)
    fabric.links.scale(span, factors);
}

void scale_speed(NodeKind& kind, double factor) {
  if (kind.speed_profile) factor *= kind.speed_profile->initial();
  kind.speed_profile = factor == 1 ? nullptr : std::make_shared<Profile>(factor);
}

void note(const Entry& condition, MachineParts& parts) {
  parts.conditions.push_back(condition.path() + "=" + condition.text());
}

double read_factor(const Entry& table, std::string_view key, MachineParts& parts) {
  if (table.has(key)) note(table[key], parts);
  return table.parse_or(key, to_factor, 1.0);
}

LinkFactors read_link_factors(const Entry& table, MachineParts& parts) {
  return {read_factor(table, "bandwidth", parts), read_factor(table, "latency", parts)};
}

// Gives what scales one node.
auto read_node_factors(const Entry& table, MachineParts& parts) {
  const double speed = read_factor(table, "speed", parts);
  const double memory = read_factor(table, "memory", parts);
  return [speed, memory](NodeKind& kind) {
    scale_speed(kind, speed);
    kind.inside.memory_speed *= memory;
  };
}

void scale_everything(const Entry& scale, MachineParts& parts) {
  scale.allow_with_tables(scalable_figures);
  parts.fabric.links.scale({0, parts.fabric.links.count()}, read_link_factors(scale, parts));
  const auto scale_node = read_node_factors(scale, parts);
  scale_node(parts.nodes.groups[0]);
  for (auto& [node, kind] : parts.nodes.unusual)
    scale_node(kind);
}

void scale_some(const Entry& table, MachineParts& parts) {
  const Selection chosen = select(table, parts);
  table.allow(scalable_figures);
  scale_links(table, chosen, read_link_factors(table, parts), parts.fabric);
  if (!table.has("speed") && !table.has("memory")) return;
  if (const char* key = table.has("speed") ? "speed" : "memory"; !chosen.links.empty())
    table[key].refuse(fmt::format("a link has 'bandwidth', and only a node {}", key));
  const auto scale_node = read_node_factors(table, parts);
  for (const HostId node : chosen.nodes)
    scale_node(parts.nodes.single_out(node));
}

void add_background(const Entry& load, MachineParts& parts) {
  const Selection everything = {.links = {{0, parts.fabric.links.count()}}};
  const Selection chosen = load.key() == "all" ? everything : select(load, parts);
  scale_links(load, chosen, {.bandwidth = 1 - load.parse(to_share)}, parts.fabric);
  note(load, parts);
}

// Applies [scale] and [background].
void read_conditions(const Entry& root, MachineParts& parts) {
  const Entry scale = root.table("scale");
  scale_everything(scale, parts);
  for (const Entry& table : scale.tables())
    scale_some(table, parts);
  for (const Entry& load : root.table("background").children())
    add_background(load, parts);
}

std::string describe_machine(const std::string& name, const MachineParts& parts) {
  constexpr std::size_t most_shown = 4;
  std::string inside = counted(parts.nodes.groups.at(0).inside.cores, "core");
  if (parts.gpus.count > 0)
    inside += " and " + counted(parts.gpus.count, parts.gpus.model + " GPU");
  std::string text =
      fmt::format("{} {} of {} with {}, {}", parts.fabric.topology->name(), quote(name),
                  counted(parts.nodes.names.count(), "node"), inside, parts.fabric.figures);
  for (std::size_t i = 0; i < std::min(parts.conditions.size(), most_shown); ++i)
    text += ", " + parts.conditions[i];
  if (parts.conditions.size() > most_shown)
    text += fmt::format(" and {} more", parts.conditions.size() - most_shown);
  return text;
}

}  // namespace

void check_format(const Value& root) {
  const Entry file(root);
  if (file.has("version") && file["version"].text() != format_version)
    file["version"].refuse(fmt::format("this Tutti reads only version {}", format_version));
  file.allow({"version", "name", "nodes", "gpus", "network", "link", "route", "scale", "background",
              "model"});
  if (!file.has("version"))
    file.refuse(fmt::format("a platform starts with the line: version = {}", format_version));
}

std::unique_ptr<Machine> read_machine(const Value& root, const std::string& name, Demand demand,
                                      const BuildOptions& options) {
  const Entry file(root);
  const Entry nodes = file.table("nodes");
  std::vector<std::string> keys = {"count", "names", "lstopo", "nics"};
  keys.insert(keys.end(), keys_of_a_kind.begin(), keys_of_a_kind.end());
  nodes.allow_with_tables(keys);
  const NodeKind usual = read_kind(nodes, {});
  std::optional<Names> names = read_node_names(nodes);
  const Gpus gpus = read_gpus(file, usual.inside.nics);
  const std::uint32_t slots = demand.on_gpus && gpus.count > 0 ? gpus.count : usual.inside.cores;
  const HostId needed =
      divided_up(demand.ranks, demand.ranks_per_node > 0 ? demand.ranks_per_node : slots);
  FabricRequest request = {file, file["network"], std::move(names),
                           std::clamp(needed, HostId{1}, max_hosts), usual.inside.nics};

  MachineParts parts = {.fabric = read_fabric(request), .gpus = gpus};
  const std::string title = file.parse_or("name", checked_name, name);
  parts.nodes = {request.names ? std::move(*request.names) : Names(parts.fabric.nodes),
                 {{0, usual}}};
  if (is_spread(read_paths(request.network)))
    parts.conditions.push_back(request.network["routing"].text() + " routing");
  for (const Entry& table : nodes.tables())
    read_unusual_nodes(table, parts.nodes);
  read_conditions(file, parts);

  // It comes last, so that no condition applies to it.
  const Link loopback = {parts.fabric.links.count(), Sharing::fat_pipe, options.loopback_bandwidth,
                         options.loopback_latency};
  parts.fabric.links.add_family("loopback", loopback.id + 1, false);
  return std::make_unique<Machine>(PlatformParts{.description = describe_machine(title, parts),
                                                 .nodes = std::move(parts.nodes),
                                                 .links = std::move(parts.fabric.links),
                                                 .implicit_links = 1,
                                                 .loopback = Loopback{loopback, false},
                                                 .topology = std::move(parts.fabric.topology),
                                                 .gpus = gpus});
}

}  // namespace tutti::machine::toml
