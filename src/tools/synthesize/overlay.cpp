#include "tools/synthesize/overlay.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "kernel/places.hpp"
#include "network/gpu_paths.hpp"
#include "network/node_paths.hpp"
#include "network/path_finder.hpp"

namespace tutti::tools::synthesis {
namespace {

constexpr EdgeId unknown_edge = ~EdgeId{0};

// 0, then powers of two, then the others: so a few of them already reach everywhere in few steps.
std::vector<std::size_t> spread_places(std::size_t size, std::size_t wanted) {
  std::set<std::size_t> places;
  for (std::size_t power = 1; power <= size && places.size() < wanted; power *= 2)
    places.insert(power - 1);
  for (std::size_t back = 1; back <= size && places.size() < wanted; ++back)
    places.insert(size - back);
  return {places.begin(), places.end()};
}

}  // namespace

// Asks the simulator's own network, so the two cannot disagree.
struct Overlay::Paths {
  Paths(const scenario::Scenario& given, std::uint64_t bytes)
      : scenario(given),
        model(given.model.network),
        footprint(bytes),
        finder(*given.machine, model, resources, given.node_count()),
        used_hosts(given.hosts.begin(), given.hosts.end()) {
    if (model.node) nodes.emplace(*given.machine, *model.node, resources);
    if (!given.options.gpus) return;
    gpus.emplace(*given.machine, model, resources, finder);
    gpu_of = given.gpu_of_each_rank();
  }

  double uncached(machine::HostId host) const {
    return model.node ? model.node->uncached(scenario.machine->inside(host), footprint) : 1;
  }

  Edge edge(int from, int to, bool reduces, bool is_kept) {
    const kernel::Places places{scenario.hosts, scenario.cores};
    const network::Transfer transfer{.from = places[from],
                                     .to = places[to],
                                     .bytes = footprint,
                                     .uncached = uncached(scenario.hosts[from])};
    const network::SizeFactors factors = model.factors_for(footprint);
    network::Path path;
    double latency = 0;
    double load = 1;
    if (gpus) {
      const network::GpuPaths::Way& way = gpus->find({.from = {transfer.from.host, gpu_of[from]},
                                                      .to = {transfer.to.host, gpu_of[to]},
                                                      .bytes = 1});
      path = way.path;
      latency = way.latency;
      load = way.load;
    } else if (nodes && places.share_node(from, to)) {
      nodes->through_memory(transfer, path);
      latency = nodes->latency(transfer);
    } else {
      const network::PathFinder::Found& found = finder.find(transfer.from.host, transfer.to.host);
      path = found.path;
      if (nodes && nodes->narrow_routes())
        nodes->through_nics(transfer, found.first_bandwidth, found.last_bandwidth, path);
      latency = factors.latency * (found.latency + (nodes ? nodes->nic_latency(transfer) : 0));
      load = (1 + model.wire_overhead) / factors.bandwidth;
    }

    constexpr double least_pace = 1e-15;
    const double pace = std::max(load / (path.top_level * path.priority), least_pace);
    Edge made{from, to, reduces, static_cast<float>(latency), static_cast<float>(pace)};
    double slowest = 0;
    for (const network::Hop hop : path.hops) {
      const double seconds = load * hop.weight / resources[hop.resource].capacity;
      made.loads.push_back({number_of(hop.resource), static_cast<float>(seconds)});
      slowest = std::max(slowest, seconds);
    }
    // Messages between two ranks go one after another.
    if (pace > 1.01 * slowest && is_kept) made.loads.push_back({count++, made.pace});
    if (reduces && model.node && !gpus) {
      const double seconds = scenario.protocol().handling.reduce *
                             model.node->cache_factor(uncached(transfer.to.host));
      made.loads.push_back({static_cast<std::uint32_t>(to), static_cast<float>(seconds)});
    }
    return made;
  }

  std::uint32_t number_of(network::ResourceId resource) {
    if (resource >= numbers.size()) numbers.resize(2 * std::size_t{resource} + 1);
    if (numbers[resource] == 0) numbers[resource] = count++;
    return numbers[resource];
  }

  // Then two messages do the same as one, and the rank between them gets the data too.
  bool passes_a_rank(int from, int to) {
    const machine::HostId first = scenario.hosts[from];
    const machine::HostId last = scenario.hosts[to];
    if (first == last) return false;
    route.clear();
    scenario.machine->route(first, last, route);
    return std::ranges::any_of(route, [&](const machine::Link& link) {
      const std::optional<machine::Ends> ends = scenario.machine->link_ends(link.id);
      return ends && machine::is_host(ends->to) && ends->to != first && ends->to != last &&
             used_hosts.contains(static_cast<machine::HostId>(ends->to));
    });
  }

  const scenario::Scenario& scenario;
  const network::Model& model;
  std::uint64_t footprint;
  network::Resources resources;
  network::PathFinder finder;
  std::optional<network::NodePaths> nodes;
  std::optional<network::GpuPaths> gpus;
  std::vector<std::int8_t> gpu_of;  // by rank
  std::set<machine::HostId> used_hosts;
  machine::Route route;
  std::uint32_t count = scenario.ranks();  // of the resources; the ranks' cores come first
  std::vector<std::uint32_t> numbers;      // by the network's own, or 0
};

Overlay::Overlay(const scenario::Scenario& scenario, std::uint64_t footprint)
    : ranks_(scenario.ranks()),
      paths_(std::make_unique<Paths>(scenario, footprint)),
      known_(std::size_t{2} * ranks_ * ranks_, unknown_edge) {}

Overlay::~Overlay() = default;

std::size_t Overlay::resources() const {
  return paths_->count;
}

std::optional<EdgeId> Overlay::between(int from, int to, bool reduces) try {
  EdgeId& id = known_[2 * (std::size_t{1} * from * ranks_ + to) + (reduces ? 1 : 0)];
  if (id == unknown_edge) {
    edges_.push_back(paths_->edge(from, to, reduces, true));
    id = static_cast<EdgeId>(edges_.size() - 1);
  }
  return id;
} catch (const machine::NoRoute&) {
  return std::nullopt;
}

// Senders are alike if their edges are as long and as fast. Each rank takes those at the same
// distances behind it, so all have about as many receivers.
std::vector<int> Overlay::senders_to(int rank) {
  constexpr std::size_t most_edges = 6144;
  constexpr std::size_t fewest_of_a_kind = 3;
  std::map<std::tuple<std::size_t, float, float>, std::vector<int>> kinds;
  for (int distance = 1; distance < ranks_; ++distance) {
    const int sender = coll::wrap(rank - distance, ranks_);
    try {
      if (paths_->passes_a_rank(sender, rank)) continue;
      const Edge edge = paths_->edge(sender, rank, false, false);
      kinds[{edge.loads.size(), edge.latency, edge.pace}].push_back(sender);
    } catch (const machine::NoRoute&) {
      continue;
    }
  }
  std::vector<int> senders;
  const std::size_t room = std::max<std::size_t>(most_edges / ranks_, 16);
  for (const auto& [kind, alike] : kinds) {
    const std::size_t wanted = std::max(fewest_of_a_kind, room / kinds.size());
    for (const std::size_t place : spread_places(alike.size(), wanted))
      senders.push_back(alike[place]);
  }
  // A ring keeps all ranks within reach, whatever has been left out.
  const int before = coll::wrap(rank - 1, ranks_);
  if (std::ranges::count(senders, before) == 0 && between(before, rank)) senders.push_back(before);
  return senders;
}

Neighbors Overlay::neighbors(bool inwards) {
  Neighbors found{inwards, std::vector<std::vector<EdgeId>>(ranks_)};
  std::vector<float> best_paces;
  for (int rank = 0; rank < ranks_; ++rank) {
    float best = HUGE_VALF;
    for (const int sender : senders_to(rank)) {
      const EdgeId id = *between(sender, rank, inwards);
      found.edges[inwards ? rank : sender].push_back(id);
      ++found.count;
      best = std::min(best, edges_[id].pace);
    }
    if (best < HUGE_VALF) best_paces.push_back(best);
  }
  std::ranges::sort(best_paces);
  found.usual_pace = best_paces.empty() ? 1 : best_paces[best_paces.size() / 2];
  return found;
}

}  // namespace tutti::tools::synthesis
