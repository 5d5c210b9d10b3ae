#pragma once

#include <array>

#include "base/gpu_manner.hpp"

namespace tutti::network {

// What the transfers of GPUs cost: see docs/gpus.md. Times are in seconds, and bandwidths in bytes
// per second.
struct GpuModel {
  std::array<double, 6> latency{};            // of one hop, by GpuProtocol
  std::array<double, 3> channel_bandwidth{};  // of payload, for NCCL's three
  double peer_latency = 0;
  double nvlink_efficiency = 1;
  double nvls_efficiency = 1;
  double pcie_efficiency = 1;

  // Between nodes.
  double proxy_latency = 0;
  double flush_latency = 0;
  double proxy_ll_bandwidth = 0;
  double tree_load = 1;
  bool pxn = true;
};

}  // namespace tutti::network
