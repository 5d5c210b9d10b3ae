#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "machine/topologies/common/divisor.hpp"
#include "machine/topologies/common/fabric.hpp"

namespace tutti::machine {
namespace {

// A generalised fat tree with destination-mod-k routing (Zahavi, 2010).
//
// The nodes of a level that have the same hosts below them form a subtree's top, and a node is
// numbered `subtree * width + column`. A host is a subtree of width 1. A message climbs into ever
// wider tops, choosing columns by its destination, and comes down through the same columns.
class FatTree final : public Topology {
 public:
  FatTree(const std::vector<FatTreeLevel>& shape, const Wiring& wiring, LinkNumbering& numbering) {
    HostId hosts = 1;
    for (const FatTreeLevel& level : shape)
      hosts *= level.children;
    host_limiters_ = numbering.limiters(hosts, wiring);

    HostId span = 1;
    std::uint32_t width = 1;
    Junction first_switch = switch_numbered(0);
    for (const FatTreeLevel& level : shape) {
      const std::uint64_t nodes_below = std::uint64_t{hosts / span} * width;
      const std::uint64_t uplinks = std::uint64_t{level.parents} * level.cables;
      // The numbering refuses a level that is too large, before any smaller product overflows.
      const Cables cables =
          numbering.cables(nodes_below * std::min<std::uint64_t>(uplinks, max_links + 1), wiring);
      const std::uint64_t switches = nodes_below / level.children * level.parents;
      levels_.push_back({.children = level.children,
                         .parents = Divisor(level.parents),
                         .parallel = Divisor(level.cables),
                         .uplinks = Divisor(uplinks),
                         .child_span = Divisor(span),
                         .child_width = Divisor(width),
                         .span = Divisor(span * level.children),
                         .width = width * level.parents,
                         .first_switch = first_switch,
                         .cables = cables,
                         .limiters = numbering.limiters(switches, wiring)});
      span *= level.children;
      width *= level.parents;
      first_switch += switches;
    }
  }

  std::string name() const override { return fmt::format("{}-level fat tree", levels_.size()); }

  Enclosures enclosures(HostId host) const override {
    return {.leaf = host / levels_[0].span,
            .group = levels_.size() > 1 ? host / levels_[1].span : 0};
  }

  void route(HostId from, HostId to, Route& links) const override {
    host_limiters_.cross(from, links);
    descend(climb(from, to, links), from, to, links);
    host_limiters_.cross(to, links);
  }

  std::optional<Ends> link_ends(LinkId link) const override {
    Junction first_child = 0;
    for (const Level& level : levels_) {
      const auto upward = [&](std::uint32_t cable) { return level.ends_of(cable, first_child); };
      if (const auto ends = level.cables.ends(link, upward)) return ends;
      if (const auto ends = level.limiters.ends(link, level.first_switch)) return ends;
      first_child = level.first_switch;
    }
    return host_limiters_.ends(link, 0);
  }

 private:
  // A level of switches, with the cables down from it. A child's cable `parent + parents * k` is
  // the k-th of those to one parent.
  struct Level {
    std::uint32_t children;
    Divisor parents;
    Divisor parallel;
    Divisor uplinks;  // parents * parallel
    Divisor child_span;
    Divisor child_width;
    Divisor span;  // hosts in a subtree
    std::uint32_t width;
    Junction first_switch;
    Cables cables;
    Limiters limiters;

    std::uint32_t cable(std::uint32_t subtree, std::uint32_t column, std::uint32_t uplink) const {
      return (subtree * child_width.value() + column) * uplinks.value() + uplink;
    }

    Ends ends_of(std::uint32_t cable, Junction first_child) const {
      const std::uint32_t child = cable / uplinks;
      const std::uint32_t column = child % child_width + cable % parents * child_width.value();
      const Junction subtree = child / child_width / children;
      return {first_child + child, first_switch + subtree * width + column};
    }
  };

  struct Switch {
    const Level* level;
    std::uint32_t subtree;
    std::uint32_t column;
  };

  // Up to the first switch that has the destination below it.
  Switch climb(HostId from, HostId to, Route& links) const {
    std::uint32_t subtree = from;
    std::uint32_t column = 0;
    for (const Level* level = levels_.data();; ++level) {
      const std::uint32_t uplink = to / level->child_width % level->uplinks;
      level->cables.cross(level->cable(subtree, column, uplink), Direction::forward, links);
      subtree = from / level->span;
      column += uplink % level->parents * level->child_width.value();
      level->limiters.cross(subtree * level->width + column, links);
      if (subtree == to / level->span) return {level, subtree, column};
    }
  }

  void descend(Switch at, HostId from, HostId to, Route& links) const {
    std::optional<std::uint32_t> port;
    while (true) {
      const Level& level = *at.level;
      const std::uint32_t subtree = to / level.child_span;
      const std::uint32_t child = subtree - at.subtree * level.children;
      const std::uint32_t parallel = cable_down(level, child, from, port);
      port = child + parallel * level.children;

      const std::uint32_t column = at.column % level.child_width;
      const std::uint32_t uplink = at.column / level.child_width + parallel * level.parents.value();
      level.cables.cross(level.cable(subtree, column, uplink), Direction::backward, links);
      if (at.level == levels_.data()) return;
      at = {at.level - 1, subtree, column};
      at.level->limiters.cross(subtree * at.level->width + column, links);
    }
  }

  // Which of the parallel cables to a child: the source decides, except that SMPI prefers the
  // first whose port (child + k * children) is above the one that the switch before used.
  static std::uint32_t cable_down(const Level& level, std::uint32_t child, HostId from,
                                  std::optional<std::uint32_t> port_before) {
    if (level.parallel.value() == 1) return 0;
    if (port_before) {
      const std::uint32_t first_above =
          child > *port_before ? 0 : (*port_before - child) / level.children + 1;
      if (first_above < level.parallel.value()) return first_above;
    }
    return from % level.parallel;
  }

  std::vector<Level> levels_;
  Limiters host_limiters_;
};

// The fewest levels of such switches that hold the nodes. Only the leaves may be oversubscribed.
std::vector<FatTreeLevel> levels_of_switches(const Entry& network, HostId nodes) {
  const std::uint32_t ports = network["ports"].parse(to_count);
  if (ports < 4) network["ports"].refuse("a switch needs at least 4 ports");
  std::uint32_t up = network.parse_or("uplinks", to_count, ports / 2);
  if (up > ports - 2) network["uplinks"].refuse("leave at least 2 of a switch's ports for nodes");

  std::vector<FatTreeLevel> levels;
  std::uint32_t parents = 1;
  for (; nodes > ports; parents = std::exchange(up, ports / 2)) {
    levels.push_back({.children = ports - up, .parents = parents, .cables = 1});
    nodes = divided_up(nodes, ports - up);
  }
  levels.push_back({.children = nodes, .parents = parents, .cables = 1});
  return levels;
}

std::vector<FatTreeLevel> listed_levels(const Entry& network) {
  const Counts children = read_counts(network["children"]);
  const auto read_or = [&](std::string_view key, const Counts& fallback) {
    Counts counts = network.has(key) ? read_counts(network[key]) : fallback;
    if (counts.size() != children.size())
      network[key].refuse(fmt::format("list {} numbers, as 'children' does", children.size()));
    return counts;
  };
  Counts never_blocking = {1};
  never_blocking.insert(never_blocking.end(), children.begin(), children.end() - 1);
  const Counts parents = read_or("parents", never_blocking);
  const Counts cables = read_or("cables", Counts(children.size(), 1));

  if (std::uint64_t{parents.front()} * cables.front() > most_node_cables)
    network.refuse(fmt::format("a node may have at most {} cables", most_node_cables));

  std::vector<FatTreeLevel> levels(children.size());
  for (std::size_t i = 0; i < levels.size(); ++i)
    levels[i] = {children[i], parents[i], cables[i]};
  return levels;
}

std::vector<FatTreeLevel> read_levels(const Entry& network, HostId nodes) {
  const bool by_ports = network.has("ports") || network.has("uplinks");
  const bool by_lists = network.has("children") || network.has("parents") || network.has("cables");
  if (by_ports == by_lists) {
    network.refuse(
        "give a fat tree either 'ports' (and 'uplinks'), or 'children' (and 'parents', 'cables')");
  }
  return by_ports ? levels_of_switches(network, nodes) : listed_levels(network);
}

// How many of a level's parts one stands for.
struct Merged {
  double switches;
  double cables;
};

// If every message is divided evenly among its paths, all the cables out of a subtree bear the same
// load and act as one, and so do the switches at its top. Leaves one in their place.
std::vector<Merged> merge_uplinks(std::vector<FatTreeLevel>& levels) {
  std::vector<Merged> merged;
  double switches = 1;
  for (FatTreeLevel& level : levels) {
    switches *= std::exchange(level.parents, 1);
    merged.push_back({switches, switches * std::exchange(level.cables, 1)});
  }
  return merged;
}

}  // namespace

std::unique_ptr<Topology> make_fat_tree(const std::vector<FatTreeLevel>& shape,
                                        const Wiring& wiring, LinkNumbering& numbering) {
  return std::make_unique<FatTree>(shape, wiring, numbering);
}

Fabric read_fat_tree(const FabricRequest& request) {
  const Entry& network = request.network;
  const ShapeReader reader(request, {"ports", "uplinks", "children", "parents", "cables",
                                     "switch_bandwidth", "switch_latency"});
  std::vector<FatTreeLevel> levels = read_levels(network, request.wanted());
  Counts children;
  std::vector<std::string> families;
  for (const FatTreeLevel& level : levels) {
    children.push_back(level.children);
    families.push_back(families.empty() ? "port" : fmt::format("level{}", children.size()));
  }
  const HostId room = reader.room_in(children, request.stated());
  const HostId nodes = network.has("ports") ? request.wanted() : request.stated().value_or(room);

  std::vector<Merged> merged;
  if (is_spread(reader.paths())) merged = merge_uplinks(levels);
  Fabric fabric = reader.build_switched(nodes, room, families,
                                        [&](const Wiring& wiring, LinkNumbering& numbering) {
                                          return make_fat_tree(levels, wiring, numbering);
                                        });
  const auto widen = [&](const std::string& family, double factor) {
    if (const auto span = fabric.links.find(family))
      fabric.links.scale(*span, {.bandwidth = factor});
  };
  for (std::size_t i = 0; i < merged.size(); ++i) {
    widen(families[i], merged[i].cables);
    widen(fmt::format("limiter{}", i + 1), merged[i].switches);
  }
  return fabric;
}

}  // namespace tutti::machine
