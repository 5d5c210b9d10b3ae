#include "tools/bound/prices.hpp"

#include <algorithm>
#include <cmath>

namespace tutti::tools::bound {
namespace {

using Prices = std::vector<double>;

// A link without a limit must be free, or it would earn without end.
Prices prices_by(const RouteGraph& graph, const auto& price_of) {
  Prices prices(graph.vertices());
  for (RouteGraph::Vertex link = graph.nodes(); link < graph.vertices(); ++link)
    prices[link] = graph.bandwidth(link) == HUGE_VAL ? 0 : price_of(link);
  return prices;
}

double time_to_earn(const RouteGraph& graph, const Prices& prices, double cost) {
  double each_second = 0;
  for (RouteGraph::Vertex link = 0; link < graph.vertices(); ++link)
    each_second += prices[link] > 0 ? prices[link] * graph.bandwidth(link) : 0;
  return each_second > 0 && cost < HUGE_VAL ? cost / each_second : 0;
}

// The same for all links; or only for the first of a route, the last, or one that all routes cross.
std::vector<Prices> plain_prices(const RouteGraph& graph) {
  std::vector<bool> is_first(graph.vertices());
  std::vector<bool> is_last(graph.vertices());
  std::vector<std::size_t> uses(graph.vertices());
  for (const RouteGraph::Route& route : graph.routes()) {
    if (route.length == 0) continue;
    is_first[graph.links(route).front()] = is_last[graph.links(route).back()] = true;
    for (const RouteGraph::Vertex link : graph.links(route))
      ++uses[link];
  }
  return {prices_by(graph, [](auto) { return 1.0; }),
          prices_by(graph, [&](auto link) { return is_first[link] ? 1.0 : 0.0; }),
          prices_by(graph, [&](auto link) { return is_last[link] ? 1.0 : 0.0; }),
          prices_by(graph, [&](auto link) { return uses[link] >= graph.routes().size() ? 1 : 0; })};
}

// Adds the bytes that cross each link to `loads`, and gives what they pay.
double send_from(const RouteGraph& graph, RouteGraph::Vertex node, const Prices& prices,
                 std::vector<double>& loads) {
  const RouteGraph::Ways ways = graph.ways_from(node, prices);
  std::vector<double> through(graph.vertices());
  double cost = 0;
  for (RouteGraph::Vertex other = 0; other < graph.nodes(); ++other) {
    through[other] = graph.ranks_on(node) * graph.ranks_on(other);
    cost += through[other] * ways.costs[other];
  }
  for (auto vertex = ways.order.rbegin(); vertex + 1 != ways.order.rend(); ++vertex) {
    loads[*vertex] += through[*vertex];
    through[ways.previous[*vertex]] += through[*vertex];
  }
  return cost;
}

double exchange_at(const RouteGraph& graph, const Prices& prices) {
  std::vector<double> loads(graph.vertices());
  double cost = 0;
  for (RouteGraph::Vertex node = 0; node < graph.nodes(); ++node)
    cost += send_from(graph, node, prices, loads);
  return time_to_earn(graph, prices, cost);
}

}  // namespace

double least_time_to_deliver(const RouteGraph& graph, std::span<const double> received,
                             bool twice) {
  double time = 0;
  for (const Prices& prices : plain_prices(graph)) {
    std::vector<double> cheapest_in(graph.nodes(), HUGE_VAL);
    std::vector<double> cheapest_out(graph.nodes(), twice ? HUGE_VAL : 0);
    for (const RouteGraph::Route& route : graph.routes()) {
      double price = 0;
      for (const RouteGraph::Vertex link : graph.links(route))
        price += prices[link];
      cheapest_in[route.to] = std::min(cheapest_in[route.to], price);
      cheapest_out[route.from] = std::min(cheapest_out[route.from], price);
    }
    double cost = 0;
    double dearest = 0;
    for (RouteGraph::Vertex node = 0; node < graph.nodes(); ++node) {
      if (received[node] == 0) continue;
      const double own = received[node] * (cheapest_in[node] + cheapest_out[node]);
      cost += own;
      dearest = std::max(dearest, own);
    }
    time = std::max(time, time_to_earn(graph, prices, twice ? cost - dearest : cost));
  }
  return time;
}

// The best prices are sought as Garg and Könemann do: the nodes send in turn on the cheapest ways,
// and a link gets dearer with its load. The prices swing, but their mean comes near the best. The
// dearest links, or the busiest, are often a tight cut by themselves.
double least_time_to_exchange(const RouteGraph& graph) {
  constexpr double most_work = 3e7;
  constexpr double steepness = 40;
  const double work = static_cast<double>(graph.nodes()) * (graph.arcs() + 16 * graph.vertices());
  const int passes = static_cast<int>(std::min(most_work / work, 300.0));
  double time = exchange_at(graph, prices_by(graph, [](auto) { return 1.0; }));

  std::vector<double> loads(graph.vertices());
  const auto seconds = [&](auto link) { return loads[link] / graph.bandwidth(link); };
  Prices prices = prices_by(graph, [&](auto link) { return 1 / graph.bandwidth(link); });
  Prices sums(graph.vertices());
  for (int pass = 0; pass < passes; ++pass) {
    for (RouteGraph::Vertex node = 0; node < graph.nodes(); ++node) {
      send_from(graph, node, prices, loads);
      const double busiest = std::ranges::max(prices_by(graph, seconds));
      if (busiest == 0) return time;
      prices = prices_by(graph, [&](auto link) {
        return std::exp(steepness * (seconds(link) / busiest - 1)) / graph.bandwidth(link);
      });
      const double weight = 2 * pass < passes - 1 ? 0 : time_to_earn(graph, prices, 1);
      sums = prices_by(graph, [&](auto link) { return sums[link] + weight * prices[link]; });
    }
  }
  if (passes == 0) return time;

  time = std::max(time, exchange_at(graph, sums));
  const auto try_above = [&](const Prices& values, std::initializer_list<double> parts) {
    for (const double part : parts) {
      const double least = part * std::ranges::max(values);
      const Prices cut = prices_by(graph, [&](auto link) { return values[link] >= least ? 1 : 0; });
      time = std::max(time, exchange_at(graph, cut));
    }
  };
  try_above(sums, {0.5, 0.2});
  try_above(prices_by(graph, seconds), {0.98, 0.9});
  return time;
}

}  // namespace tutti::tools::bound
