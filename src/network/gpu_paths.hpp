#pragma once

#include <vector>

#include "network/model.hpp"
#include "network/path_finder.hpp"
#include "network/transfer.hpp"

namespace tutti::network {

// The ways of transfers between GPUs. Flows share NVLink, PCIe, a rail's NICs and a GPU's memory as
// they share links. A part costs nothing until it is used.
class GpuPaths {
 public:
  struct Way {
    double latency = 0;  // seconds
    double load = 0;     // the bytes on the wires
    Path path;
  };

  GpuPaths(const machine::Machine& platform, const Model& model, Resources& resources,
           PathFinder& routes)
      : gpus_(platform.gpus()),
        model_(model),
        resources_(resources),
        routes_(routes),
        rails_(static_cast<int>(gpus_.rails(platform.inside(0).nics))) {}

  // It is valid until the next call.
  const Way& find(const GpuTransfer& transfer);

 private:
  enum class Part : std::uint8_t {
    memory,
    pcie_out,
    pcie_in,
    rail_out,
    rail_in,
    nvlink_out,
    nvlink_in,
    mesh,  // and the numbers after it, one for each GPU that a link leads to
  };

  void within_node(machine::HostId host, int from, int to);
  void between_nodes(const GpuTransfer& transfer);
  void cross(machine::HostId host, Part part, int index, double bandwidth);
  int rail_of(int gpu) const { return gpu * rails_ / static_cast<int>(gpus_.count); }
  double pcie_bandwidth() const { return gpus_.pcie_bandwidth * model_.gpus.pcie_efficiency; }

  const machine::Gpus& gpus_;
  const Model& model_;
  Resources& resources_;
  PathFinder& routes_;
  int rails_;
  std::vector<std::vector<ResourceId>> parts_;  // by host; each is a resource plus one, or 0
  Way way_;
};

}  // namespace tutti::network
