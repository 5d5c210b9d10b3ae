#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace tutti::machine {

inline constexpr std::uint32_t most_gpus = 127;  // in a node

// What joins the GPUs of a node.
enum class GpuLinks : std::uint8_t { nvswitch, mesh, pcie };

// The GPUs of every node. Bandwidths are in bytes per second, for one GPU and one direction.
struct Gpus {
  std::uint32_t count = 0;
  std::string model;
  GpuLinks links = GpuLinks::nvswitch;
  int capability = 0;  // CUDA's, times ten: 90 for 9.0
  std::uint64_t memory = 0;
  double memory_bandwidth = 0;
  double speed = 0;  // flop/s in 16 bits
  double nvlink_bandwidth = 0;
  double pcie_bandwidth = 0;
  double rail_bandwidth = 0;  // that the NICs claim, whatever has become of their cables

  // A rail is an equal share of a node's NICs, and serves an equal run of its GPUs.
  std::uint32_t rails(std::uint32_t nics) const { return std::min(nics, count); }
};

}  // namespace tutti::machine
