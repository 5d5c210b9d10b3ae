#include "frontends/smpi/model.hpp"

#include <fmt/core.h>

namespace tutti::smpi {
namespace {

using kernel::CallCosts;
using network::SizeFactors;

std::string list_factors(const network::Model& model, double SizeFactors::*factor) {
  std::string list;
  for (const SizeFactors& entry : model.factors)
    list += fmt::format("{}{}:{}", list.empty() ? "" : ";", entry.above, entry.*factor);
  return list.empty() ? "0:1" : list;
}

std::string list_steps(const kernel::Protocol& protocol, kernel::CallCost CallCosts::*call) {
  if (protocol.call_costs.empty()) return "0:0:0";
  std::string list;
  for (const kernel::CostStep& step : protocol.call_costs.front().*call) {
    list += fmt::format("{}{}:{}:{}", list.empty() ? "" : ";", step.above, step.seconds,
                        step.seconds_per_byte);
  }
  return list.empty() ? "0:0:0" : list;
}

}  // namespace

network::Model smpi_model() {
  return {
      .factors = {{0, 2.01467, 0.812084},
                  {257, 1.95341, 0.338112},
                  {732, 1.9503, 0.341987},
                  {1426, 1.61075, 0.608902},
                  {3484, 1.88101, 0.77493},
                  {5776, 2.18796, 1.08739},
                  {9376, 2.59299, 0.58729},
                  {15424, 3.48845, 0.697866},
                  {65472, 11.6436, 0.940694}},
      .envelope_bytes = 16,
      .weight_s = 8775,
      .tcp_window = 4194304,
      .cross_traffic = 0.05,
  };
}

kernel::Protocol smpi_protocol() {
  return {.eager_limit = 65536,
          .clock_cost = 10 * sim::nanosecond,
          .poll_cost = 100 * sim::microsecond,
          .probe_cost = 100 * sim::microsecond,
          .shortest_burst = sim::microsecond};
}

model::Listing describe(const model::Model& model) {
  const network::Model& wires = model.network;
  const kernel::Protocol& protocol = model.protocol;
  const auto seconds = [](sim::Time time) { return fmt::format("{}", sim::to_seconds(time)); };
  return {{"latency_factors", list_factors(wires, &SizeFactors::latency)},
          {"bandwidth_factors", list_factors(wires, &SizeFactors::bandwidth)},
          {"envelope_bytes", fmt::format("{}", wires.envelope_bytes)},
          {"weight_s_bytes", fmt::format("{}", wires.weight_s)},
          {"tcp_window_bytes", fmt::format("{}", wires.tcp_window)},
          {"cross_traffic", fmt::format("{}", wires.cross_traffic)},
          {"eager_limit_bytes", std::to_string(protocol.eager_limit)},
          {"early_limit_bytes", std::to_string(protocol.early_limit)},
          {"send_cost", list_steps(protocol, &CallCosts::send)},
          {"start_send_cost", list_steps(protocol, &CallCosts::start_send)},
          {"receive_cost", list_steps(protocol, &CallCosts::receive)},
          {"start_cost_s", seconds(protocol.start_cost)},
          {"clock_cost_s", seconds(protocol.clock_cost)},
          {"poll_cost_s", seconds(protocol.poll_cost)},
          {"probe_cost_s", seconds(protocol.probe_cost)},
          {"polls_grow", protocol.polls_grow ? "yes" : "no"},
          {"shortest_burst_s", seconds(protocol.shortest_burst)}};
}

}  // namespace tutti::smpi
