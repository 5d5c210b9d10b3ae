#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "machine/machine.hpp"
#include "network/flow.hpp"
#include "network/node_model.hpp"
#include "network/resource.hpp"
#include "network/transfer.hpp"

namespace tutti::network {

// The parts of paths that lie inside nodes. Flows share a memory domain, a core that copies and a
// NIC as they share links. A node costs nothing until one of those is used.
class NodePaths {
 public:
  NodePaths(const machine::Machine& platform, const NodeModel& model, Resources& resources)
      : platform_(platform), model_(model), resources_(resources), nics_(platform.inside(0).nics) {}

  // Between two ranks of a node.
  double latency(const Transfer& transfer);
  void through_memory(const Transfer& transfer, Path& path);

  // For a core's own traffic to its memory domain.
  void to_memory(machine::Place place, double top_rate, Path& path);

  // Between nodes: what the NICs add to the route's latency, and how they narrow its path. `cables`
  // is the bandwidth of all of a node's NICs.
  double nic_latency(const Transfer& transfer) const {
    return model_.nic_latency + (transfer.bytes > model_.inline_limit ? model_.fetch_latency : 0);
  }
  bool narrow_routes() const { return nics_ > 1 || model_.flow_bandwidth > 0; }
  void through_nics(const Transfer& transfer, double cables_out, double cables_in, Path& path);

  // Queues the traffic of a copy that a core makes by itself, and gives the instant by which its
  // domain has served it. `start` is when the core begins, and is not before `now`.
  sim::Time serve_copy(machine::Place place, sim::Time now, sim::Time start, double bytes);

 private:
  static constexpr ResourceId unused = ~ResourceId{0};

  struct Node {
    const machine::Inside* inside;
    double domain_bandwidth;
    std::vector<ResourceId> domains;
    std::vector<ResourceId> cores;
    std::vector<ResourceId> nics;         // for each set of rails, out and then in
    std::vector<sim::Time> served_until;  // by domain
  };

  Node& node_of(machine::HostId host);
  void add_hop(std::vector<ResourceId>& parts, std::uint32_t index, double capacity, double load,
               Path& path);

  const machine::Machine& platform_;
  const NodeModel& model_;
  Resources& resources_;
  std::uint32_t nics_;
  std::vector<std::unique_ptr<Node>> nodes_;  // by host
};

}  // namespace tutti::network
