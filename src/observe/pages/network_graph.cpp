#include "observe/pages/network_graph.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace tutti::pages {
namespace {

using machine::Ends;
using machine::HostId;
using machine::Junction;
using machine::LinkId;

class GraphBuilder {
 public:
  GraphBuilder(const machine::Machine& platform, std::span<const HostId> hosts)
      : platform_(platform) {
    for (const HostId host : hosts)
      node_of(host);
  }

  void add_loaded(const observe::LinkLoad& link) {
    if (const std::optional<Ends> ends = platform_.link_ends(link.id))
      graph_.edges.push_back({node_of(ends->from), node_of(ends->to), link.id, link.load});
    else
      loose_loads_[link.id] = link.load;
  }

  // Those between the nodes so far. A large platform is drawn too coarsely for them to show.
  void add_idle_links() {
    constexpr LinkId most_links = 1 << 15;
    if (platform_.link_count() > most_links) return;
    std::vector<bool> drawn(platform_.link_count());
    for (const NetworkGraph::Edge& edge : graph_.edges)
      if (edge.link) drawn[*edge.link] = true;
    for (LinkId link = 0; link < drawn.size(); ++link) {
      const std::optional<Ends> ends = drawn[link] ? std::nullopt : platform_.link_ends(link);
      if (ends && nodes_.contains(ends->from) && nodes_.contains(ends->to))
        graph_.edges.push_back({node_of(ends->from), node_of(ends->to), link});
    }
  }

  // Makes a node of each link of the route that has no ends, and ties it to what comes next to it.
  void add_loose_links(HostId from, HostId to) {
    if (from == to || loose_loads_.empty()) return;
    Junction at = from;
    for (const machine::Link& link : route(from, to)) {
      const std::optional<Ends> ends = platform_.link_ends(link.id);
      if (!ends) {
        tie(at, loose_node(link.id));
        at = first_loose + link.id;
        continue;
      }
      // A cable that is not duplex is also crossed backwards.
      const bool backwards = ends->to == at || ends->from == to;
      if (at >= first_loose) tie(at, backwards ? ends->to : ends->from);
      at = backwards ? ends->from : ends->to;
    }
    if (at >= first_loose) tie(at, to);
  }

  NetworkGraph take() { return std::move(graph_); }

 private:
  static constexpr Junction first_loose = Junction{1} << 48;

  std::size_t node_of(Junction junction) {
    const auto [entry, is_new] = nodes_.try_emplace(junction, graph_.nodes.size());
    if (is_new) graph_.nodes.push_back({junction});
    return entry->second;
  }

  Junction loose_node(LinkId link) {
    const Junction junction = first_loose + link;
    if (nodes_.contains(junction)) return junction;
    const std::size_t node = node_of(junction);
    graph_.nodes[node].link = link;
    graph_.edges.push_back({node, node, link, loose_loads_[link]});
    return junction;
  }

  void tie(Junction one, Junction other) {
    if (ties_.insert(std::minmax(one, other)).second)
      graph_.edges.push_back({node_of(one), node_of(other)});
  }

  // The two hosts may only stand for others that have talked, and have no route themselves.
  machine::Route route(HostId from, HostId to) const try {
    machine::Route links;
    platform_.route(from, to, links);
    return links;
  } catch (const InputError&) {
    return {};
  }

  const machine::Machine& platform_;
  NetworkGraph graph_;
  std::unordered_map<Junction, std::size_t> nodes_;
  std::unordered_map<LinkId, double> loose_loads_;
  std::set<std::pair<Junction, Junction>> ties_;
};

}  // namespace

NetworkGraph graph_of(const machine::Machine& platform, std::span<const HostId> hosts,
                      const observe::Profile& profile) {
  GraphBuilder builder(platform, hosts);
  for (const observe::LinkLoad& link : profile.links)
    builder.add_loaded(link);
  builder.add_idle_links();
  const std::size_t bin = profile.matrix.ranks_per_bin;
  for (const observe::Matrix::Cell& cell : profile.matrix.cells)
    builder.add_loose_links(hosts[cell.from * bin], hosts[cell.to * bin]);
  return builder.take();
}

}  // namespace tutti::pages
