#include <algorithm>
#include <deque>

#include "base/text.hpp"
#include "machine/draw.hpp"
#include "machine/topologies/common/fabric.hpp"
#include "machine/topologies/common/shortest_paths.hpp"

namespace tutti::machine {
namespace {

// Nodes, then switches, with an edge for each direction of a cable.
struct Wires {
  HostId nodes;
  std::size_t members;
  std::vector<ShortestPaths::Edge> edges;
  Route links;  // by edge
};

// Messages take the fewest hops. With a seed, several routings break ties in different ways.
class Graph final : public Topology {
 public:
  Graph(Wires wires, std::optional<std::uint64_t> seed)
      : wires_(std::move(wires)), seed_(seed.value_or(0)), leaves_(wires_.nodes) {
    constexpr std::uint32_t spread_routings = 16;
    constexpr std::uint64_t hop = std::uint64_t{1} << 40;
    constexpr std::uint64_t most_jitter = hop / (2 * max_listed_names);
    for (std::uint32_t routing = 0; routing < (seed ? spread_routings : 1); ++routing) {
      std::vector<ShortestPaths::Edge> edges = wires_.edges;
      for (std::uint32_t edge = 0; edge < edges.size(); ++edge)
        edges[edge].length = hop + (seed ? draw(~*seed, routing, edge) % most_jitter : 0);
      routings_.emplace_back(wires_.members, std::move(edges), ShortestPaths::Ties::floyd);
    }
    for (const ShortestPaths::Edge& edge : wires_.edges)
      if (edge.from < wires_.nodes && edge.to >= wires_.nodes) leaves_[edge.from] = edge.to;
  }

  std::string name() const override { return "graph"; }
  Enclosures enclosures(HostId host) const override { return {.leaf = leaves_[host]}; }

  void route(HostId from, HostId to, Route& links) const override {
    const ShortestPaths& routing = routings_[draw(seed_, from, to) % routings_.size()];
    for (const ShortestPaths::EdgeId edge : routing.find(from, to))
      links.push_back(wires_.links[edge]);
  }

  std::optional<Ends> link_ends(LinkId link) const override {
    const auto found = std::ranges::lower_bound(wires_.links, link, {}, &Link::id);
    if (found == wires_.links.end()) return std::nullopt;
    const ShortestPaths::Edge& edge = wires_.edges[found - wires_.links.begin()];
    return Ends{junction_of(edge.from), junction_of(edge.to)};
  }

 private:
  Junction junction_of(MemberId member) const {
    return member < wires_.nodes ? member : switch_numbered(member - wires_.nodes);
  }

  Wires wires_;
  std::uint64_t seed_;
  std::vector<MemberId> leaves_;
  std::deque<ShortestPaths> routings_;
};

Names read_members(const Entry& network, const Names& nodes) {
  if (nodes.count() > max_listed_names)
    network.refuse(fmt::format("a graph may have at most {} nodes", max_listed_names));
  Names members = nodes;
  if (!network.has("switches")) return members;
  const Entry switches = network["switches"];
  for (const std::string& name : read_names(switches))
    switches.blamed_for([&] { return members.add(name); });
  return members;
}

std::vector<MemberId> read_ends(const Entry& ends, const Names& members) {
  std::vector<MemberId> ids;
  for (const std::string& name : read_names(ends)) {
    const std::optional<MemberId> id = members.find(name);
    if (!id)
      ends.refuse(
          fmt::format("there is no node or switch {}{}", quote(name), members.advice_on(name)));
    ids.push_back(*id);
  }
  return ids;
}

Wires read_wires(const Entry& root, const Names& members, HostId nodes, DeclaredLinks& declared) {
  Wires wires{nodes, members.count()};
  std::set<std::pair<MemberId, MemberId>> joined;
  for (const Entry& link : root.table("link").children()) {
    link.allow({"from", "to", "bandwidth", "latency", "sharing"});
    const std::vector<MemberId> sources = read_ends(link["from"], members);
    const std::vector<MemberId> targets = read_ends(link["to"], members);
    const Cables cables = declared.declare(link, sources.size() * targets.size());
    for (std::size_t cable = 0; cable < sources.size() * targets.size(); ++cable) {
      const MemberId from = sources[cable / targets.size()];
      const MemberId to = targets[cable % targets.size()];
      if (from == to) link.refuse(quote(members.name(from)) + " cannot be joined to itself");
      if (!joined.insert(std::minmax(from, to)).second) {
        link.refuse(fmt::format("{} and {} are joined already; add parallel cables up into one",
                                quote(members.name(from)), quote(members.name(to))));
      }
      wires.edges.insert(wires.edges.end(), {{from, to}, {to, from}});
      cables.cross(cable, Direction::forward, wires.links);
      cables.cross(cable, Direction::backward, wires.links);
    }
  }
  return wires;
}

// A node that the first one cannot reach.
std::optional<HostId> find_cut_off(const Wires& wires) {
  std::vector<std::vector<MemberId>> neighbours(wires.members);
  for (const ShortestPaths::Edge& edge : wires.edges)
    neighbours[edge.from].push_back(edge.to);
  std::vector<bool> reached(wires.members);
  for (std::vector<MemberId> next = {0}; !next.empty();) {
    const MemberId member = next.back();
    next.pop_back();
    if (reached[member]) continue;
    reached[member] = true;
    next.insert(next.end(), neighbours[member].begin(), neighbours[member].end());
  }
  for (HostId node = 0; node < wires.nodes; ++node)
    if (!reached[node]) return node;
  return std::nullopt;
}

}  // namespace

Fabric read_graph(const FabricRequest& request) {
  const Entry& network = request.network;
  const Names& nodes = request.required_names();
  allow_network_keys(network, {"switches", "seed"});
  DeclaredLinks declared(request);
  Wires wires = read_wires(request.root, read_members(network, nodes), nodes.count(), declared);
  if (const std::optional<HostId> node = find_cut_off(wires)) {
    network.refuse(
        fmt::format("no links lead from {} to {}; add a [link.NAME] with 'from' and 'to'",
                    quote(nodes.name(0)), quote(nodes.name(*node))));
  }

  std::vector<std::set<LinkId>> attached(nodes.count());
  for (std::size_t edge = 0; edge < wires.edges.size(); ++edge) {
    for (const MemberId end : {wires.edges[edge].from, wires.edges[edge].to})
      if (end < nodes.count()) attached[end].insert(wires.links[edge].id);
  }
  return {.topology = std::make_unique<Graph>(std::move(wires), read_spread(network)),
          .nodes = nodes.count(),
          .links = declared.table(),
          .links_of = [all = std::move(attached)](HostId node) { return all[node]; },
          .figures = declared.figures()};
}

}  // namespace tutti::machine
