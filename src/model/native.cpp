#include "model/native.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/units.hpp"

namespace tutti::model {
namespace {

// Of those that divide.
constexpr double least_factor = 1e-6;

constexpr Parameter all_parameters[] = {
#define TUTTI_PARAMETER(name_, unit_, usual, text, ...) \
  {.name = #name_, .value = &NativeModel::name_, .unit = Unit::unit_, .meaning = text, __VA_ARGS__},
#include "model/parameters.def"
#undef TUTTI_PARAMETER
};

std::string text_of(const Parameter& parameter, const NativeModel& model) {
  const double value = model.*parameter.value;
  switch (parameter.unit) {
    case Unit::bytes:
      return fmt::format("{:.0f}B", value);
    case Unit::time:
      return format_latency(value);
    case Unit::rate:
      return format_bandwidth(value);
    case Unit::limit:
      return value > 0 ? format_bandwidth(value) : "none";
    case Unit::factor:
      return fmt::format("{:.4g}", value);
    case Unit::fraction:
      return fmt::format("{:.4g}%", 100 * value);
    case Unit::flag:
      return value > 0 ? "true" : "false";
    case Unit::progress:
      return value > 0 ? "background" : "calls";
    default:
      return fmt::format("{:.0f}", value);
  }
}

network::NodeModel node_of(const NativeModel& model) {
  const double nearest = model.memory_latency;
  return {
      .latency = {nearest, nearest + model.domain_latency, nearest + model.socket_latency},
      .transfer_bandwidth = model.copy_bandwidth / std::max(model.transfer_copies, least_factor),
      .cache_gain = std::max(model.cache_gain, least_factor),
      .cache_reach = model.cache_reach,
      .efficiency = std::max(model.memory_efficiency, least_factor),
      .copy_load = model.copy_load,
      .eager_load = model.eager_load,
      .cache_load = model.cache_load,
      .socket_load = model.socket_load,
      .node_bandwidth = model.node_bandwidth,
      .rails = static_cast<std::uint32_t>(std::min(model.rails, 1e6)),
      .flow_bandwidth = model.flow_bandwidth,
      .nic_latency = model.nic_latency,
      .inline_limit = static_cast<std::uint64_t>(model.inline_limit),
      .fetch_latency = model.fetch_latency};
}

network::GpuModel gpus_of(const NativeModel& model) {
  return {.latency = {model.gpu_simple_latency, model.gpu_ll128_latency, model.gpu_ll_latency,
                      model.gpu_nvls_latency, model.gpu_copy_latency, model.gpu_collective_start},
          .channel_bandwidth = {model.gpu_simple_bandwidth, model.gpu_ll128_bandwidth,
                                model.gpu_ll_bandwidth},
          .peer_latency = model.gpu_peer_latency,
          .nvlink_efficiency = std::max(model.gpu_nvlink_efficiency, least_factor),
          .nvls_efficiency = std::max(model.gpu_nvls_efficiency, least_factor),
          .pcie_efficiency = std::max(model.gpu_pcie_efficiency, least_factor),
          .proxy_latency = model.gpu_proxy_latency,
          .flush_latency = model.gpu_flush_latency,
          .proxy_ll_bandwidth = model.gpu_proxy_ll_bandwidth,
          .tree_load = model.gpu_tree_load,
          .pxn = model.gpu_pxn > 0};
}

network::Model network_of(const NativeModel& model) {
  return {.envelope_bytes = static_cast<std::uint64_t>(model.header),
          .cross_traffic = model.reverse_load,
          .wire_overhead = model.wire_overhead,
          .burst_bytes = model.burst,
          .queue_bytes = model.queue,
          .fragmentation = model.fragmentation,
          .equal_shares = true,
          .node = node_of(model),
          .gpus = gpus_of(model)};
}

kernel::Protocol protocol_of(const NativeModel& model) {
  const double per_byte = 1 / model.copy_bandwidth;
  const kernel::CallCost send = {{0, model.send_overhead}};

  kernel::Protocol protocol;
  protocol.eager_limit = protocol.early_limit = static_cast<std::uint64_t>(model.eager_limit);
  // A loop that polls must let time pass.
  protocol.poll_cost = protocol.probe_cost =
      std::max(sim::from_seconds(model.poll_cost), sim::nanosecond);
  protocol.clock_cost = 10 * sim::nanosecond;
  protocol.shortest_burst = sim::microsecond;
  protocol.skips_spins = true;
  protocol.call_costs = {
      {send, send, {{0, model.receive_overhead, model.eager_copies * per_byte}}}};
  protocol.handling = {.copy = per_byte,
                       .pack = 1 / model.pack_bandwidth,
                       .reduce = 1 / model.reduce_bandwidth,
                       .fresh = 1 / model.fresh_bandwidth,
                       .fresh_limit = static_cast<std::uint64_t>(model.fresh_limit),
                       .block = model.block_overhead,
                       .collective = model.collective_overhead};
  protocol.transport = {
      .first_fragment = static_cast<std::uint64_t>(model.first_fragment),
      .local_eager_limit = static_cast<std::uint64_t>(model.local_eager_limit),
      .rdma = model.rdma > 0,
      .socket_buffer = static_cast<std::uint64_t>(model.socket_buffer),
      .inside_node = {0, model.eager_copies * per_byte, model.local_rendezvous_overhead},
      .between_nodes = {model.network_overhead + model.driver_overhead,
                        model.staging_copies * per_byte, model.rendezvous_overhead},
      .injection_gap = sim::from_seconds(model.injection_gap),
      .start_skew = model.start_skew,
      .background_progress = model.progress > 0,
      .jitter = model.jitter,
      .noise = model.noise,
      .seed = static_cast<std::uint64_t>(model.seed)};
  return protocol;
}

Trust trust_of(const NativeModel& model) {
  if (model.is_calibrated) return {model.expected_error, "by the calibration's own check"};
  if (model.expected_error)
    return {model.expected_error, "as on real machines without calibration"};
  return {std::nullopt, "no real machine of this kind was measured; see 'tutti calibrate'"};
}

}  // namespace

std::span<const Parameter> parameters() {
  return all_parameters;
}

Listing describe(const NativeModel& model) {
  Listing all;
  for (const Parameter& parameter : parameters()) {
    if (!parameter.is_for_gpus() || !model.gpu.empty())
      all.emplace_back(parameter.name, text_of(parameter, model));
  }
  return all;
}

std::string parameter_table() {
  std::string table = "| Key of `[model]` | Default | Meaning |\n|---|---|---|\n";
  for (const Parameter& parameter : parameters()) {
    table += fmt::format("| `{}` | `{}` | {} |\n", parameter.name, text_of(parameter, {}),
                         parameter.meaning);
  }
  return table;
}

Model model_of(const NativeModel& model) {
  Listing listing = describe(model);
  if (!model.technology.empty()) listing.emplace_back("technology", model.technology);
  if (!model.library.empty()) listing.emplace_back("library", model.library);
  const Gpus gpus{sim::from_seconds(model.gpu_launch), sim::from_seconds(model.gpu_kernel_start),
                  sim::from_seconds(model.gpu_collective_start), model.gpu_proxy_ll128 > 0};
  return {"native",
          network_of(model),
          protocol_of(model),
          model.selector,
          std::move(listing),
          trust_of(model),
          gpus};
}

}  // namespace tutti::model
