#include "tools/bound/route_graph.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <queue>
#include <unordered_map>

namespace tutti::tools::bound {

RouteGraph::RouteGraph(const scenario::Scenario& scenario, int root) {
  constexpr std::size_t most_nodes_apart = 512;
  std::map<machine::HostId, int> ranks;
  for (const machine::HostId host : scenario.hosts)
    ++ranks[host];
  hosts_ = {scenario.hosts[root]};
  for (const auto& [host, count] : ranks) {
    if (host != hosts_.front()) hosts_.push_back(host);
  }
  const bool merges = hosts_.size() > most_nodes_apart;
  const auto node_of = [&](Vertex place) { return merges ? std::min(place, 1U) : place; };
  ranks_.resize(merges ? 2 : hosts_.size());
  for (Vertex place = 0; place < hosts_.size(); ++place)
    ranks_[node_of(place)] += ranks[hosts_[place]];
  bandwidths_.assign(nodes(), HUGE_VAL);
  latencies_.assign(nodes(), 0);

  std::unordered_map<machine::LinkId, Vertex> vertex_of;
  machine::Route route;
  for (Vertex from = 0; from < hosts_.size(); ++from) {
    for (Vertex to = 0; to < (merges && from > 0 ? 1 : hosts_.size()); ++to) {
      if (from == to) continue;
      route.clear();
      try {
        scenario.machine->route(hosts_[from], hosts_[to], route);
      } catch (const InputError&) {
        continue;
      }
      routes_.push_back({node_of(from), node_of(to), static_cast<std::uint32_t>(links_.size()),
                         static_cast<std::uint32_t>(route.size())});
      for (const machine::Link& link : route) {
        const auto [place, is_new] = vertex_of.try_emplace(link.id, vertices());
        const Vertex vertex = links_.emplace_back(place->second);
        if (is_new) {
          bandwidths_.push_back(link.sharing == machine::Sharing::shared ? link.bandwidth
                                                                         : HUGE_VAL);
          latencies_.push_back(link.latency);
        }
        latencies_[vertex] = std::min(latencies_[vertex], link.latency);
      }
    }
  }
  join();
}

void RouteGraph::join() {
  next_.assign(vertices(), {});
  for (const Route& route : routes_) {
    Vertex last = route.from;
    const auto go_to = [&](Vertex vertex) {
      std::vector<Vertex>& list = next_[std::exchange(last, vertex)];
      if (list.empty() || list.back() != vertex) list.push_back(vertex);
    };
    std::ranges::for_each(links(route), go_to);
    go_to(route.to);
  }
  arcs_ = 0;
  for (std::vector<Vertex>& list : next_) {
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
    arcs_ += list.size();
  }
}

std::vector<double> RouteGraph::inflows() const {
  std::vector<double> sums(vertices());
  for (Vertex vertex = 0; vertex < vertices(); ++vertex) {
    for (const Vertex further : next_[vertex])
      sums[further] += bandwidths_[vertex];
  }
  return sums;
}

void RouteGraph::reverse() {
  for (Route& route : routes_) {
    std::swap(route.from, route.to);
    std::reverse(links_.begin() + route.first, links_.begin() + route.first + route.length);
  }
  join();
}

RouteGraph::Ways RouteGraph::ways_from(Vertex node, std::span<const double> prices) const {
  Ways ways{std::vector<double>(vertices(), HUGE_VAL), std::vector<Vertex>(vertices(), node)};
  using Entry = std::pair<double, Vertex>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> nearest;
  nearest.emplace(ways.costs[node] = 0, node);
  while (!nearest.empty()) {
    const auto [cost, vertex] = nearest.top();
    nearest.pop();
    ways.order.push_back(vertex);
    // The price is a vertex's own, so the first way to it is the cheapest.
    for (const Vertex further : next_[vertex]) {
      if (ways.costs[further] != HUGE_VAL) continue;
      ways.previous[further] = vertex;
      nearest.emplace(ways.costs[further] = cost + prices[further], further);
    }
  }
  return ways;
}

}  // namespace tutti::tools::bound
