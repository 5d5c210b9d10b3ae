#include "oracle.hpp"

#include <algorithm>
#include <limits>

#include "network/network.hpp"

namespace tutti::network {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct PlainFlow {
  double entry = 0;
  double bytes_left = 0;
  double bandwidth_factor = 1;
  double penalty = 0;
  double cap = infinity;
  std::map<machine::LinkId, double> weights;
  double rate = 0;
  double end = infinity;
};

using Bandwidths = std::map<machine::LinkId, double>;

PlainFlow plain_flow(const machine::Machine& platform, const Model& model, const Message& transfer,
                     Bandwidths& bandwidths) {
  PlainFlow flow;
  const auto cross = [&](machine::HostId from, machine::HostId to, double weight) {
    machine::Route route;
    platform.route(from, to, route);
    for (const machine::Link& link : route) {
      flow.cap = std::min(flow.cap, link.bandwidth / weight);
      if (link.sharing == machine::Sharing::fat_pipe) continue;
      flow.weights[link.id] += weight;
      bandwidths[link.id] = link.bandwidth;
    }
    return route;
  };
  double latency = 0;
  for (const machine::Link& link : cross(transfer.from, transfer.to, 1)) {
    latency += link.latency;
    flow.penalty += link.latency + model.weight_s / link.bandwidth;
  }
  if (model.cross_traffic > 0) cross(transfer.to, transfer.from, model.cross_traffic);
  if (latency == 0) flow.penalty = 1;
  if (latency > 0 && model.tcp_window > 0)
    flow.cap = std::min(flow.cap, model.tcp_window / (2 * latency));

  const SizeFactors factors = model.factors_for(transfer.bytes + model.envelope_bytes);
  flow.entry = sim::to_seconds(transfer.start + sim::from_seconds(factors.latency * latency));
  flow.bytes_left = static_cast<double>(transfer.bytes + model.envelope_bytes);
  flow.bandwidth_factor = factors.bandwidth;
  return flow;
}

// Progressive filling: all the flows rise together, and each stops at its cap or at a full link.
void share(std::vector<PlainFlow*> rising, Bandwidths left) {
  while (!rising.empty()) {
    std::map<machine::LinkId, double> demand;
    for (const PlainFlow* flow : rising) {
      for (const auto& [link, weight] : flow->weights)
        demand[link] += weight / flow->penalty;
    }
    double lowest = infinity;
    for (PlainFlow* flow : rising) {
      flow->rate = flow->cap;
      for (const auto& [link, weight] : flow->weights)
        flow->rate = std::min(flow->rate, left[link] / demand[link] / flow->penalty);
      lowest = std::min(lowest, flow->rate * flow->penalty);
    }
    std::erase_if(rising, [&](const PlainFlow* flow) {
      if (flow->rate * flow->penalty > lowest * (1 + 1e-13)) return false;
      for (const auto& [link, weight] : flow->weights)
        left[link] -= weight * flow->rate;
      return true;
    });
  }
}

}  // namespace

std::vector<double> oracle_ends(const machine::Machine& platform, const Model& model,
                                const std::vector<Message>& transfers) {
  Bandwidths bandwidths;
  std::vector<PlainFlow> flows;
  flows.reserve(transfers.size());
  for (const Message& transfer : transfers)
    flows.push_back(plain_flow(platform, model, transfer, bandwidths));

  for (double now = 0; now != infinity;) {
    double next = infinity;
    std::vector<PlainFlow*> active;
    for (PlainFlow& flow : flows) {
      if (flow.entry > now) next = std::min(next, flow.entry);
      if (flow.entry <= now && flow.end == infinity) active.push_back(&flow);
    }
    share(active, bandwidths);
    const auto end_of = [now](const PlainFlow* flow) {
      return now + flow->bytes_left / (flow->bandwidth_factor * flow->rate);
    };
    for (const PlainFlow* flow : active)
      next = std::min(next, end_of(flow));
    for (PlainFlow* flow : active) {
      if (end_of(flow) == next) flow->end = next;
      flow->bytes_left -= flow->bandwidth_factor * flow->rate * (next - now);
    }
    now = next;
  }

  std::vector<double> ends(flows.size());
  std::ranges::transform(flows, ends.begin(), &PlainFlow::end);
  return ends;
}

std::vector<double> network_ends(const machine::Machine& platform, const Model& model,
                                 const std::vector<Message>& transfers, double tolerance) {
  Network network(platform, model, tolerance);
  std::vector<double> ends(transfers.size(), infinity);
  const auto run_until = [&](sim::Time limit) {
    for (;;) {
      std::vector<std::uint32_t> arrived;
      const sim::Time now = network.advance(limit, arrived);
      if (arrived.empty()) return;
      for (const std::uint32_t ticket : arrived)
        ends[ticket] = sim::to_seconds(now);
    }
  };
  for (std::uint32_t ticket = 0; ticket < transfers.size(); ++ticket) {
    const Message& transfer = transfers[ticket];
    run_until(transfer.start);
    network.start(transfer.start, transfer.from, transfer.to, transfer.bytes, ticket);
  }
  run_until(sim::never);
  return ends;
}

}  // namespace tutti::network
