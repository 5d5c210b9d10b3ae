#include "network/gpu_paths.hpp"

#include <algorithm>

namespace tutti::network {
namespace {

// The bytes on a link for each byte of payload. LL sends a flag with every 4 bytes, and LL128 one
// of 8 in every 128.
double wire_bytes(GpuProtocol protocol, const GpuModel& model) {
  if (protocol == GpuProtocol::ll) return 2;
  if (protocol == GpuProtocol::ll128) return 128.0 / 120;
  return protocol == GpuProtocol::nvls ? 1 / model.nvls_efficiency : 1;
}

}  // namespace

const GpuPaths::Way& GpuPaths::find(const GpuTransfer& transfer) {
  const GpuModel& model = model_.gpus;
  const auto [protocol, channels, duty] = transfer.manner;
  const bool leaves_node = transfer.from.host != transfer.to.host;
  double wire = wire_bytes(protocol, model);
  way_.latency = model.latency[static_cast<int>(protocol)];
  if (duty == GpuDuty::point_to_point) way_.latency += model.peer_latency;
  if (leaves_node) {
    between_nodes(transfer);
    wire *= (1 + model_.wire_overhead) * (duty == GpuDuty::tree ? model.tree_load : 1);
  } else {
    way_.path.restart(unlimited);
    within_node(transfer.from.host, transfer.from.gpu, transfer.to.gpu);
  }
  if (channels > 0 && protocol <= GpuProtocol::ll) {
    double rate = model.channel_bandwidth[static_cast<int>(protocol)];
    if (leaves_node && protocol == GpuProtocol::ll) rate = std::min(rate, model.proxy_ll_bandwidth);
    if (!leaves_node && transfer.from.gpu == transfer.to.gpu) rate *= 2;  // it waits for no peer
    way_.path.top_level = std::min(way_.path.top_level, channels * rate * wire);
  }
  if (transfer.is_stream) way_.latency = 0;
  way_.load = static_cast<double>(transfer.bytes) * wire;
  return way_;
}

void GpuPaths::within_node(machine::HostId host, int from, int to) {
  const double nvlink = gpus_.nvlink_bandwidth * model_.gpus.nvlink_efficiency;
  if (from == to) {
    cross(host, Part::memory, from, gpus_.memory_bandwidth / 2);  // it is read and written
  } else if (from < 0 || to < 0 || gpus_.links == machine::GpuLinks::pcie) {
    if (from >= 0) cross(host, Part::pcie_out, from, pcie_bandwidth());
    if (to >= 0) cross(host, Part::pcie_in, to, pcie_bandwidth());
  } else if (gpus_.links == machine::GpuLinks::mesh) {
    cross(host, static_cast<Part>(static_cast<int>(Part::mesh) + to), from,
          nvlink / (gpus_.count - 1));
  } else {
    cross(host, Part::nvlink_out, from, nvlink);
    cross(host, Part::nvlink_in, to, nvlink);
  }
}

void GpuPaths::between_nodes(const GpuTransfer& transfer) {
  const auto [from, to] = std::pair(transfer.from, transfer.to);
  const GpuProtocol protocol = transfer.manner.protocol;
  const PathFinder::Found& route = routes_.find(from.host, to.host);
  way_.path = route.path;
  way_.latency += route.latency + (model_.node ? model_.node->nic_latency : 0);
  if (protocol != GpuProtocol::copy) way_.latency += model_.gpus.proxy_latency;
  if (protocol == GpuProtocol::simple) way_.latency += model_.gpus.flush_latency;

  // With PXN the data first go to the neighbour that is on the receiver's rail.
  const int last = to.gpu >= 0 ? to.gpu : from.gpu;
  int first = from.gpu >= 0 ? from.gpu : to.gpu;
  if (model_.gpus.pxn && protocol != GpuProtocol::copy && rail_of(first) != rail_of(last) &&
      gpus_.links != machine::GpuLinks::pcie) {
    within_node(from.host, first, last);
    first = last;
  }
  if (from.gpu >= 0) cross(from.host, Part::pcie_out, first, pcie_bandwidth());
  if (to.gpu >= 0) cross(to.host, Part::pcie_in, last, pcie_bandwidth());
  cross(from.host, Part::rail_out, rail_of(first),
        route.first_bandwidth / static_cast<float>(rails_));
  cross(to.host, Part::rail_in, rail_of(last), route.last_bandwidth / static_cast<float>(rails_));
}

void GpuPaths::cross(machine::HostId host, Part part, int index, double bandwidth) {
  if (host >= parts_.size()) parts_.resize(host + host / 4 + 1);
  std::vector<ResourceId>& parts = parts_[host];
  const std::size_t place = static_cast<std::size_t>(part) * gpus_.count + index;
  if (place >= parts.size()) parts.resize((static_cast<std::size_t>(part) + 1) * gpus_.count);
  if (parts[place] == 0) parts[place] = resources_.add(bandwidth) + 1;
  const ResourceId resource = parts[place] - 1;
  way_.path.hops.push_back({resource, full_weight});
  way_.path.top_level = std::min(way_.path.top_level, resources_[resource].capacity / full_weight);
}

}  // namespace tutti::network
