#include "model/native.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/units.hpp"

namespace tutti::model {
namespace {

constexpr Parameter all_parameters[] = {
#define TUTTI_PARAMETER(name, unit, usual, meaning) \
  {#name, &NativeModel::name, Unit::unit, meaning},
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
    case Unit::fraction:
      return fmt::format("{:.4g}%", 100 * value);
    case Unit::progress:
      return value > 0 ? "background" : "calls";
    default:
      return fmt::format("{:.0f}", value);
  }
}

network::Model network_of(const NativeModel& model) {
  return {.envelope_bytes = static_cast<std::uint64_t>(model.header),
          .cross_traffic = model.reverse_load,
          .wire_overhead = model.wire_overhead,
          .burst_bytes = model.burst,
          .queue_bytes = model.queue,
          .equal_shares = true,
          .shared_memory = {{model.memory_latency, model.copy_bandwidth, model.node_bandwidth}}};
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
  protocol.call_costs = {{send, send, {{0, model.receive_overhead, per_byte}}}};
  protocol.handling = {
      .copy = per_byte, .pack = 1 / model.pack_bandwidth, .reduce = 1 / model.reduce_bandwidth};
  protocol.transport = {.first_fragment = static_cast<std::uint64_t>(model.first_fragment),
                        .injection_gap = sim::from_seconds(model.injection_gap),
                        .start_skew = model.start_skew,
                        .background_progress = model.progress > 0,
                        .jitter = model.jitter,
                        .noise = model.noise,
                        .seed = static_cast<std::uint64_t>(model.seed)};
  return protocol;
}

}  // namespace

std::span<const Parameter> parameters() {
  return all_parameters;
}

Listing describe(const NativeModel& model) {
  Listing all;
  for (const Parameter& parameter : parameters())
    all.emplace_back(parameter.name, text_of(parameter, model));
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
  return {"native", network_of(model), protocol_of(model), "auto", describe(model)};
}

}  // namespace tutti::model
