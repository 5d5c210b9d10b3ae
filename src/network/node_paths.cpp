#include "network/node_paths.hpp"

#include <algorithm>
#include <cmath>

namespace tutti::network {

NodePaths::Node& NodePaths::node_of(machine::HostId host) {
  if (host >= nodes_.size()) nodes_.resize(host + host / 4 + 1);
  if (!nodes_[host]) {
    const machine::Inside& inside = platform_.inside(host);
    nodes_[host] = std::make_unique<Node>(
        Node{&inside, model_.efficiency * inside.peak_bandwidth() / inside.numa_domains});
  }
  return *nodes_[host];
}

// Each byte of the flow takes `load` bytes of the part's capacity.
void NodePaths::add_hop(std::vector<ResourceId>& parts, std::uint32_t index, double capacity,
                        double load, Path& path) {
  constexpr double heaviest = 4000;  // more would not fit in a Weight
  if (index >= parts.size()) parts.resize(index + 1, unused);
  if (parts[index] == unused) parts[index] = resources_.add(capacity);
  const auto weight =
      static_cast<Weight>(std::clamp(load * full_weight, 1.0, heaviest * full_weight));
  path.hops.push_back({parts[index], weight});
  const double top_rate = resources_[parts[index]].capacity / weight;
  path.top_level = std::min(path.top_level, top_rate / path.priority);
}

double NodePaths::latency(const Transfer& transfer) {
  const machine::Inside& inside = *node_of(transfer.from.host).inside;
  return model_.latency[static_cast<int>(inside.nearness(transfer.from.core, transfer.to.core))];
}

void NodePaths::through_memory(const Transfer& transfer, Path& path) {
  Node& node = node_of(transfer.from.host);
  const machine::Inside& inside = *node.inside;
  path.restart(unlimited);

  // The receiver's core fetches a long message, and cannot fetch two at once any faster.
  if (!transfer.eager) {
    add_hop(node.cores, transfer.to.core, model_.transfer_bandwidth,
            model_.cache_factor(transfer.uncached), path);
  }

  // An eager message goes through buffers that are used in turn and so leave the cache.
  double load =
      model_.copy_load *
      (transfer.eager ? model_.eager_load : std::lerp(model_.cache_load, 1.0, transfer.uncached));
  if (inside.socket_of(transfer.from.core) != inside.socket_of(transfer.to.core))
    load *= model_.socket_load;
  if (model_.node_bandwidth > 0)
    load = node.domain_bandwidth * inside.numa_domains / model_.node_bandwidth;

  const std::uint32_t source = inside.domain_of(transfer.from.core);
  const std::uint32_t target = inside.domain_of(transfer.to.core);
  if (source != target) add_hop(node.domains, source, node.domain_bandwidth, load /= 2, path);
  add_hop(node.domains, target, node.domain_bandwidth, load, path);
}

void NodePaths::to_memory(machine::Place place, double top_rate, Path& path) {
  Node& node = node_of(place.host);
  path.restart(top_rate);
  add_hop(node.domains, node.inside->domain_of(place.core), node.domain_bandwidth, 1, path);
}

void NodePaths::through_nics(const Transfer& transfer, double cables_out, double cables_in,
                             Path& path) {
  const std::uint32_t rails = std::clamp(model_.rails, 1U, nics_);
  double top_rate = std::min(cables_out, cables_in) / nics_ * (transfer.eager ? 1 : rails);
  if (model_.flow_bandwidth > 0) top_rate = std::min(top_rate, model_.flow_bandwidth);
  path.top_level = std::min(path.top_level, top_rate / path.priority);

  // A rank uses the NICs that are nearest to its core.
  const std::uint32_t sets = nics_ / rails;
  if (sets == 1) return;
  Node& source = node_of(transfer.from.host);
  Node& target = node_of(transfer.to.host);
  add_hop(source.nics, 2 * source.inside->part_of(transfer.from.core, sets), cables_out / sets, 1,
          path);
  add_hop(target.nics, 2 * target.inside->part_of(transfer.to.core, sets) + 1, cables_in / sets, 1,
          path);
}

// A rank inside a collective cannot wait for a flow of its own, so such copies are served in the
// order of asking. None takes longer than with an equal share of a domain whose cores all copy.
sim::Time NodePaths::serve_copy(machine::Place place, sim::Time now, sim::Time start,
                                double bytes) {
  Node& node = node_of(place.host);
  const machine::Inside& inside = *node.inside;
  node.served_until.resize(inside.numa_domains);
  sim::Time& until = node.served_until[inside.domain_of(place.core)];
  const double alone = bytes * model_.copy_load / node.domain_bandwidth * sim::second;
  until = after(std::max(until, now), alone);
  return std::min(until, after(start, alone * inside.cores / inside.numa_domains));
}

}  // namespace tutti::network
