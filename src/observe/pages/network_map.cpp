#include "observe/pages/network_map.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "observe/pages/network_layout.hpp"

namespace tutti::pages {
namespace {

// Links that are drawn as one, in the colour of the busiest.
struct Bundle {
  std::size_t links = 0;
  machine::LinkId busiest = 0;
  double load = 0;

  void add(const NetworkGraph::Edge& edge) {
    if (!edge.link || (links++ > 0 && edge.load <= load)) return;
    busiest = *edge.link;
    load = edge.load;
  }

  Json to_json(const machine::Machine& platform) const {
    if (links == 0) return {{"links", 0}, {"load", 0}};
    return {{"links", links}, {"load", load}, {"busiest", platform.link_name(busiest)}};
  }
};

// The nodes that share a seat.
struct Crowd {
  NetworkGraph::Node first;
  NetworkGraph::Node last;
  std::size_t count = 0;
  std::size_t index = 0;
  Bundle within;

  void add(const NetworkGraph::Node& node) {
    if (count == 0 || node.junction < first.junction) first = node;
    if (count == 0 || node.junction > last.junction) last = node;
    ++count;
  }
};

std::string node_name(const machine::Machine& platform, const NetworkGraph::Node& node) {
  if (node.link) return platform.link_name(*node.link);
  if (machine::is_host(node.junction)) return platform.host_name(node.junction);
  return fmt::format("switch {}", node.junction - machine::switch_numbered(0));
}

const char* node_kind(const NetworkGraph::Node& node) {
  if (node.link) return "link";
  return machine::is_host(node.junction) ? "host" : "switch";
}

Json ends_of_busiest(const machine::Machine& platform, const observe::Profile& profile) {
  Json all = Json::array();
  for (std::size_t i = 0; i < std::min(profile.links.size(), observe::Profile::named_links); ++i) {
    Json& names = all.emplace_back(Json::array());
    const std::optional<machine::Ends> ends = platform.link_ends(profile.links[i].id);
    if (!ends) continue;
    names.push_back(node_name(platform, {ends->from}));
    if (ends->to != ends->from) names.push_back(node_name(platform, {ends->to}));
  }
  return all;
}

}  // namespace

Json network_map(const machine::Machine& platform, std::span<const machine::HostId> hosts,
                 const observe::Profile& profile) {
  const NetworkGraph graph = graph_of(platform, hosts, profile);
  const std::vector<std::uint32_t> torus = platform.torus_shape();
  const std::vector<Seat> seats =
      torus.empty() ? seats_in_tiers(graph) : seats_in_torus(graph, torus);

  std::map<Seat, Crowd> crowds;
  std::vector<Crowd*> crowd_of(seats.size());
  for (std::size_t node = 0; node < seats.size(); ++node) {
    crowd_of[node] = &crowds[seats[node]];
    crowd_of[node]->add(graph.nodes[node]);
  }
  for (std::size_t index = 0; auto& [seat, crowd] : crowds)
    crowd.index = index++;

  std::map<std::pair<std::size_t, std::size_t>, Bundle> bundles;
  for (const NetworkGraph::Edge& edge : graph.edges) {
    Crowd& from = *crowd_of[edge.from];
    Crowd& to = *crowd_of[edge.to];
    const bool across_panels = seats[edge.from].panel != seats[edge.to].panel;
    (&from == &to || across_panels ? from.within : bundles[std::minmax(from.index, to.index)])
        .add(edge);
  }

  Json nodes = Json::array();
  for (const auto& [seat, crowd] : crowds) {
    nodes.push_back({{"panel", seat.panel},
                     {"row", seat.row},
                     {"column", seat.column},
                     {"kind", node_kind(crowd.first)},
                     {"count", crowd.count},
                     {"first", node_name(platform, crowd.first)},
                     {"last", node_name(platform, crowd.last)},
                     {"within", crowd.within.to_json(platform)}});
  }
  Json edges = Json::array();
  for (const auto& [ends, bundle] : bundles)
    edges.emplace_back(bundle.to_json(platform))["ends"] = ends;
  return {{"torus", !torus.empty()},
          {"nodes", std::move(nodes)},
          {"edges", std::move(edges)},
          {"loaded_links", profile.links.size()},
          {"ends_of_busiest", ends_of_busiest(platform, profile)}};
}

}  // namespace tutti::pages
