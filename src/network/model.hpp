#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "network/gpu_model.hpp"
#include "network/node_model.hpp"

namespace tutti::network {

// Corrections for the transfers of more than `above` bytes, envelope included.
struct SizeFactors {
  std::uint64_t above = 0;
  double latency = 1;
  double bandwidth = 1;
};

// What a message costs: see docs/model.md. The defaults correct nothing.
struct Model {
  std::vector<SizeFactors> factors;  // by increasing size
  std::uint64_t envelope_bytes = 0;  // added to every payload
  double weight_s = 0;               // bytes: each link adds weight_s / bandwidth to the penalty
  double tcp_window = 0;             // bytes in flight for each round trip, or 0 for no limit
  double cross_traffic = 0;          // the part of a flow's rate that loads the reverse route
  double wire_overhead = 0;          // what packets' headers add to the bytes, as a fraction
  double burst_bytes = 0;            // what a link that has idled lets through at once
  double queue_bytes = 0;            // the most that a new transfer finds ahead of it at a link
  double fragmentation = 0;          // links of latency for each doubling of the nodes in use
  bool equal_shares = false;         // otherwise routes with less latency get more of a link
  std::optional<NodeModel> node;     // without it, a host's route to itself is used
  GpuModel gpus;                     // counts only with a model of nodes

  SizeFactors factors_for(std::uint64_t bytes) const {
    SizeFactors found;
    for (const SizeFactors& candidate : factors) {
      if (candidate.above >= bytes) break;
      found = candidate;
    }
    return found;
  }
};

}  // namespace tutti::network
