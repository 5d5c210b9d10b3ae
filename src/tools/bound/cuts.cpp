#include "tools/bound/cuts.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace tutti::tools::bound {
namespace {

using Vertex = RouteGraph::Vertex;

constexpr double boundless = 1e18;
constexpr std::size_t most_arcs_in_all = 1 << 21;

// Dinic's algorithm. Each vertex of the graph is two here, with its bandwidth between them.
class MaximumFlow {
 public:
  explicit MaximumFlow(const RouteGraph& graph)
      : graph_(graph), source_(2 * graph.vertices()), sink_(source_ + 1), leaving_(sink_ + 1) {
    for (Vertex node = 0; node < graph.nodes(); ++node) {
      add_pipe(source_, 2 * node, 0);
      add_pipe(2 * node, sink_, 0);
    }
    for (Vertex vertex = 0; vertex < graph.vertices(); ++vertex) {
      add_pipe(2 * vertex, 2 * vertex + 1, graph.bandwidth(vertex));
      for (const Vertex further : graph.next(vertex))
        add_pipe(2 * vertex + 1, 2 * further, HUGE_VAL);
    }
  }

  // The rate of the narrowest cut when each node offers `rate` times its supply, for each byte of
  // the supplies behind it. That is `rate` itself if they all get through.
  double narrowest(std::span<const double> supplies, double rate, std::span<const Vertex> sinks) {
    for (Vertex node = 0; node < graph_.nodes(); ++node) {
      pipes_[4 * node].capacity = rate * supplies[node];
      pipes_[4 * node + 2].capacity = 0;
    }
    for (const Vertex node : sinks) {
      pipes_[4 * node].capacity = 0;
      pipes_[4 * node + 2].capacity = HUGE_VAL;
    }
    for (Pipe& pipe : pipes_)
      pipe.flow = 0;
    while (find_levels()) {
      tried_.assign(leaving_.size(), 0);
      while (push(source_, HUGE_VAL) > 0) {
      }
    }

    double behind = 0;
    double bandwidth = 0;
    for (Vertex vertex = 0; vertex < graph_.vertices(); ++vertex) {
      if (levels_[2 * vertex] == 0) continue;
      if (vertex < graph_.nodes()) behind += supplies[vertex];
      if (levels_[2 * vertex + 1] == 0) bandwidth += graph_.bandwidth(vertex);
    }
    return behind > 0 ? bandwidth / behind : rate;
  }

 private:
  // A pipe's reverse is its neighbour in the list.
  struct Pipe {
    Vertex to;
    double capacity;
    double flow = 0;

    double room() const { return capacity - flow > 1e-9 * std::abs(flow) ? capacity - flow : 0; }
  };

  void add_pipe(Vertex from, Vertex to, double capacity) {
    leaving_[from].push_back(pipes_.size());
    pipes_.push_back({to, capacity});
    leaving_[to].push_back(pipes_.size());
    pipes_.push_back({from, 0});
  }

  bool find_levels() {
    levels_.assign(leaving_.size(), 0);
    levels_[source_] = 1;
    std::vector<Vertex> queue{source_};
    for (std::size_t at = 0; at < queue.size() && levels_[sink_] == 0; ++at) {
      for (const std::uint32_t pipe : leaving_[queue[at]]) {
        const Vertex to = pipes_[pipe].to;
        if (levels_[to] > 0 || pipes_[pipe].room() == 0) continue;
        levels_[to] = levels_[queue[at]] + 1;
        queue.push_back(to);
      }
    }
    return levels_[sink_] > 0;
  }

  double push(Vertex from, double most) {
    if (from == sink_) return most;
    for (std::uint32_t& at = tried_[from]; at < leaving_[from].size(); ++at) {
      const std::uint32_t id = leaving_[from][at];
      Pipe& pipe = pipes_[id];
      if (levels_[pipe.to] != levels_[from] + 1 || pipe.room() == 0) continue;
      const double pushed = push(pipe.to, std::min(most, pipe.room()));
      pipe.flow += pushed;
      pipes_[id ^ 1].flow -= pushed;
      if (pushed > 0) return pushed;
    }
    return 0;
  }

  const RouteGraph& graph_;
  Vertex source_;
  Vertex sink_;
  std::vector<Pipe> pipes_;
  std::vector<std::vector<std::uint32_t>> leaving_;
  std::vector<std::uint32_t> levels_;  // 0 if it cannot be reached
  std::vector<std::uint32_t> tried_;
};

// Those with the least bandwidth into them come first, and there is time only for so many.
std::vector<Vertex> likeliest(const RouteGraph& graph, std::span<const Vertex> sinks) {
  const std::vector<double> inflow = graph.inflows();
  const std::size_t kept = std::max<std::size_t>(4, most_arcs_in_all / (graph.arcs() + 1));
  std::vector<Vertex> order(sinks.begin(), sinks.end());
  std::ranges::stable_sort(order, {}, [&](Vertex node) { return inflow[node]; });
  if (order.size() <= kept) return order;
  // The second half are spread over the others, to meet every part that may be cut off.
  for (std::size_t at = kept / 2; at < kept; ++at)
    order[at] =
        order[kept / 2 + (at - kept / 2 + 1) * (order.size() - 1 - kept / 2) / (kept - kept / 2)];
  order.resize(kept);
  return order;
}

// The nodes beyond the nearest few to the root, as are those outside its switch or group; and for
// each step of a longest way, those that are nearer to its end, as on one side of a plane in a
// mesh.
std::vector<std::vector<Vertex>> natural_parts(const RouteGraph& graph) {
  std::vector<double> hops(graph.vertices(), 1);
  std::fill_n(hops.begin(), graph.nodes(), 0);
  const RouteGraph::Ways ways = graph.ways_from(0, hops);
  std::vector<std::vector<Vertex>> parts;
  const auto add = [&](const auto& is_inside) {
    std::vector<Vertex> part;
    for (Vertex node = 0; node < graph.nodes(); ++node) {
      if (is_inside(node)) part.push_back(node);
    }
    if (!part.empty() && part.size() < graph.nodes()) parts.push_back(std::move(part));
  };
  for (const double distance : std::set(ways.costs.begin(), ways.costs.begin() + graph.nodes()))
    add([&](Vertex node) { return ways.costs[node] >= distance; });

  Vertex end =
      std::max_element(ways.costs.begin(), ways.costs.begin() + graph.nodes()) - ways.costs.begin();
  std::vector<double> from_end = graph.ways_from(end, hops).costs;
  while (end != 0) {
    const std::vector<double> from_start = graph.ways_from(end = ways.previous[end], hops).costs;
    add([&](Vertex node) { return from_end[node] < from_start[node]; });
    from_end = from_start;
  }
  return parts;
}

}  // namespace

double tightest_parting(const RouteGraph& graph) {
  MaximumFlow flow(graph);
  std::vector<std::vector<Vertex>> parts = natural_parts(graph);
  std::ranges::sort(parts);
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  const std::size_t stride = 1 + parts.size() * graph.arcs() / most_arcs_in_all;
  std::vector<double> ranks(graph.nodes());
  for (Vertex node = 0; node < graph.nodes(); ++node)
    ranks[node] = graph.ranks_on(node);

  double time = 0;
  for (std::size_t at = stride / 2; at < parts.size(); at += stride) {
    double inside = 0;
    for (const Vertex node : parts[at])
      inside += ranks[node];
    const double rate = flow.narrowest(ranks, boundless, parts[at]);
    if (rate > 0 && rate < boundless) time = std::max(time, inside / rate);
  }
  return time;
}

double tightest_cut(const RouteGraph& graph, std::span<const double> supplies,
                    std::span<const Vertex> sinks) {
  MaximumFlow flow(graph);
  double rate = boundless;
  for (const Vertex sink : likeliest(graph, sinks)) {
    while (true) {
      const double narrower = flow.narrowest(supplies, rate, {&sink, 1});
      if (narrower == 0) return 0;  // no algorithm can make this call
      if (narrower > rate * (1 - 1e-6)) break;
      rate = narrower;
    }
  }
  return rate == boundless ? 0 : 1 / rate;
}

}  // namespace tutti::tools::bound
