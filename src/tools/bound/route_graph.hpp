#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scenario/scenario.hpp"

namespace tutti::tools::bound {

// The routes between the nodes that have ranks. A vertex is such a node or a link, and an arc joins
// two that follow each other in some route. So data can go here wherever messages can take them,
// also by way of other ranks.
//
// With very many nodes, all but the root's count as one. That can only make data arrive sooner.
class RouteGraph {
 public:
  using Vertex = std::uint32_t;

  struct Route {
    Vertex from;
    Vertex to;
    std::uint32_t first;  // in the list of all routes' links
    std::uint32_t length;
  };

  RouteGraph(const scenario::Scenario& scenario, int root);

  // Every route goes the other way.
  void reverse();

  // Nodes come first, and the root's is 0.
  Vertex nodes() const { return static_cast<Vertex>(ranks_.size()); }
  Vertex vertices() const { return static_cast<Vertex>(bandwidths_.size()); }
  std::size_t arcs() const { return arcs_; }

  machine::HostId host(Vertex node) const { return hosts_[node]; }
  bool has_merged() const { return hosts_.size() > nodes(); }
  double ranks_on(Vertex node) const { return ranks_[node]; }
  double bandwidth(Vertex vertex) const { return bandwidths_[vertex]; }  // may be infinite
  std::span<const double> latencies() const { return latencies_; }
  std::span<const Vertex> next(Vertex vertex) const { return next_[vertex]; }

  // For each vertex, the bandwidth of the links that lead to it.
  std::vector<double> inflows() const;

  std::span<const Route> routes() const { return routes_; }
  std::span<const Vertex> links(const Route& route) const {
    return std::span(links_).subspan(route.first, route.length);
  }

  // The cheapest ways from one node, if each vertex has a price.
  struct Ways {
    std::vector<double> costs;
    std::vector<Vertex> previous;
    std::vector<Vertex> order;  // those that can be reached, the nearest first
  };
  Ways ways_from(Vertex node, std::span<const double> prices) const;

 private:
  void join();

  std::vector<machine::HostId> hosts_;
  std::vector<double> ranks_;
  std::vector<double> bandwidths_;
  std::vector<double> latencies_;
  std::vector<std::vector<Vertex>> next_;
  std::size_t arcs_ = 0;
  std::vector<Route> routes_;
  std::vector<Vertex> links_;
};

}  // namespace tutti::tools::bound
