#include "tools/bound/bound.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "coll/registry/call_size.hpp"
#include "tools/bound/cuts.hpp"
#include "tools/bound/prices.hpp"

namespace tutti::tools {
namespace {

using bound::RouteGraph;

// Who needs whose data. A reduction needs the same links as the opposite transfer does backwards.
enum class Traffic : std::uint8_t { unknown, one_to_all, all_to_one, all_to_all, personal, total };

struct Need {
  Traffic traffic = Traffic::unknown;
  bool backwards = false;
};

Need need_of(coll::Collective collective) {
  using enum coll::Collective;
  switch (collective) {
    case bcast:
    case reduce:
      return {Traffic::one_to_all, collective == reduce};
    case gather:
    case gatherv:
      return {Traffic::all_to_one};
    case scatter:
    case scatterv:
      return {Traffic::all_to_one, true};
    case allgather:
    case allgatherv:
      return {Traffic::all_to_all};
    case reduce_scatter:
    case reduce_scatter_block:
      return {Traffic::all_to_all, true};
    case alltoall:
    case alltoallv:
    case alltoallw:
      return {Traffic::personal};
    case allreduce:
      return {Traffic::total};
    default:
      return {};
  }
}

double seconds_for_a_byte(RouteGraph& graph, Traffic traffic) {
  std::vector<RouteGraph::Vertex> everyone(graph.nodes());
  std::iota(everyone.begin(), everyone.end(), 0);
  const std::span<const RouteGraph::Vertex> root = std::span(everyone).first(1);
  std::vector<double> ranks(graph.nodes());
  std::ranges::transform(everyone, ranks.begin(), [&](auto node) { return graph.ranks_on(node); });
  const double all_ranks = std::accumulate(ranks.begin(), ranks.end(), 0.0);
  std::vector<double> at_root(graph.nodes());
  at_root[0] = 1;
  std::vector<double> received(graph.nodes(), 1);

  switch (traffic) {
    case Traffic::one_to_all:
      received[0] = 0;
      return std::max(tightest_cut(graph, at_root, everyone),
                      least_time_to_deliver(graph, received, false));
    case Traffic::all_to_one:
      return tightest_cut(graph, ranks, root);
    case Traffic::all_to_all:
      std::ranges::transform(ranks, received.begin(), [&](double own) { return all_ranks - own; });
      return std::max(tightest_cut(graph, ranks, everyone),
                      least_time_to_deliver(graph, received, false));
    case Traffic::personal:
      // Beyond a cut there are at least as many ranks as one node has.
      return std::max({std::ranges::min(ranks) * tightest_cut(graph, ranks, everyone),
                       tightest_parting(graph), least_time_to_exchange(graph)});
    default:
      // All other nodes must send an element before the first knows its total, and receive it
      // after.
      const double outwards = std::max(tightest_cut(graph, at_root, everyone),
                                       least_time_to_deliver(graph, received, true));
      graph.reverse();
      return std::max(outwards, tightest_cut(graph, at_root, everyone));
  }
}

// Some size of message may get these.
network::SizeFactors best_factors(const network::Model& model) {
  network::SizeFactors best = model.factors_for(1);
  for (const network::SizeFactors& factors : model.factors) {
    best.latency = std::min(best.latency, factors.latency);
    best.bandwidth = std::max(best.bandwidth, factors.bandwidth);
  }
  return best;
}

}  // namespace

LowerBound::LowerBound(const scenario::Scenario& scenario, coll::Collective collective, int root)
    : scenario_(scenario), collective_(collective) {
  constexpr std::size_t most_nodes = 1 << 16;
  const Need need = need_of(collective);
  is_known_ = need.traffic != Traffic::unknown && scenario.node_count() <= most_nodes &&
              !scenario.options.gpus && scenario.machine->changing_links().empty();
  if (!is_known_) return;
  const network::Model& model = scenario.model.network;
  const network::SizeFactors factors = best_factors(model);
  RouteGraph graph(scenario, root);
  const std::vector<double> inflows = graph.inflows();
  for (RouteGraph::Vertex node = 0; node < (graph.has_merged() ? 1 : graph.nodes()); ++node)
    nodes_.push_back({graph.host(node), graph.ranks_on(node), inflows[node]});
  if (graph.nodes() == 1) return;

  // The farthest node is sought from the root, so data that go to the root are followed backwards.
  const bool goes_to_root = need.traffic == Traffic::all_to_one;
  if (need.backwards != goes_to_root) graph.reverse();
  const std::vector<double> latencies = graph.ways_from(0, graph.latencies()).costs;
  const double farthest = *std::max_element(latencies.begin(), latencies.begin() + graph.nodes());
  is_known_ = farthest < HUGE_VAL;
  if (!is_known_) return;
  latency_ = factors.latency * (farthest + (model.node ? model.node->nic_latency : 0));
  if (goes_to_root) graph.reverse();

  seconds_per_byte_ =
      seconds_for_a_byte(graph, need.traffic) * (1 + model.wire_overhead) / factors.bandwidth;
  for (RouteGraph::Vertex link = 0; link < graph.vertices(); ++link)
    head_start_ = std::max(head_start_, model.burst_bytes / graph.bandwidth(link));
}

// The part of a rank's buffers that its cache cannot hold, at the rank with the smallest.
double LowerBound::least_uncached(machine::HostId host, double bytes) const {
  constexpr double always_cached = 32 << 10;
  const coll::Traits& traits = traits_of(collective_);
  const double footprint = bytes * (blocks_in(traits.input, scenario_.ranks(), false) +
                                    blocks_in(traits.output, scenario_.ranks(), false));
  if (footprint <= always_cached) return 0;
  return scenario_.model.network.node->uncached(scenario_.machine->inside(host),
                                                static_cast<std::uint64_t>(footprint));
}

// Each element is combined once for every rank but one, at best by all cores at once.
double LowerBound::reducing_time(double bytes) const {
  const coll::Traits& traits = traits_of(collective_);
  if (!traits.has(coll::Traits::reduces)) return 0;
  double factor = 1;
  for (const machine::HostId host : scenario_.hosts)
    factor =
        std::min(factor, scenario_.model.network.node->cache_factor(least_uncached(host, bytes)));
  const int ranks = scenario_.ranks();
  const double input = bytes * blocks_in(traits.input, ranks, false);
  return input * (ranks - 1) / ranks * factor * scenario_.protocol().handling.reduce;
}

// What the ranks of a node receive comes from the network, or through the node's memory. Only the
// shortest messages pass the memory by, and each of those keeps its sender busy.
double LowerBound::receiving_time(double bytes) const {
  constexpr double shortest_messages = 256;
  const network::NodeModel& model = *scenario_.model.network.node;
  const coll::Traits& traits = traits_of(collective_);
  const bool is_bcast = collective_ == coll::Collective::bcast;
  if (scenario_.ranks() == 1 || (traits.has(coll::Traits::rooted) && !is_bcast)) return 0;
  const double each =
      bytes * (traits.output == coll::Extent::each_rank ? scenario_.ranks() - 1 : 1);
  const double overhead =
      sim::to_seconds(kernel::time_for(scenario_.protocol().call_costs.front().start_send, 0));

  double time = 0;
  for (const Node& node : nodes_) {
    // Messages count it in whole percent.
    const double uncached = std::max(least_uncached(node.host, bytes) - 0.01, 0.0);
    const double load =
        model.copy_load * std::min(model.socket_load, 1.0) *
        std::min({model.eager_load, std::lerp(model.cache_load, 1.0, uncached), 1.0});
    const double peak = model.efficiency * scenario_.machine->inside(node.host).peak_bandwidth();
    const double memory = model.node_bandwidth > 0 ? model.node_bandwidth : peak / load;
    const double rate = node.inflow + memory + node.ranks * shortest_messages / overhead;
    const double receivers = node.ranks - (is_bcast && &node == &nodes_.front() ? 1 : 0);
    time = std::max(time, receivers * each / rate);
  }
  return time;
}

std::optional<sim::Time> LowerBound::at(coll::Count bytes) const {
  if (!is_known_ || bytes == 0) return std::nullopt;
  const auto size = static_cast<double>(bytes);
  double seconds = std::max(size * seconds_per_byte_ - head_start_, latency_);
  if (scenario_.model.network.node)
    seconds = std::max({seconds, reducing_time(size), receiving_time(size) - head_start_});
  if (seconds == 0) return std::nullopt;
  // A simulated time may be short by the tolerance.
  return sim::from_seconds(seconds * (1 - scenario_.options.tolerance));
}

}  // namespace tutti::tools
