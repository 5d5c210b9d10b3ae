#include "network/network.hpp"

#include <algorithm>
#include <utility>

#include "base/event_queue.hpp"
#include "base/prefetch.hpp"
#include "network/changing_links.hpp"
#include "network/flow.hpp"
#include "network/link_queues.hpp"
#include "network/path_finder.hpp"
#include "network/resource.hpp"
#include "network/solver.hpp"

namespace tutti::network {

struct Network::State {
  State(const machine::Machine& platform, Model parameters, double tolerance)
      : model(std::move(parameters)),
        paths(platform, model, resources),
        solver(flows, resources, tolerance) {
    const std::vector<machine::ChangingLink> links = platform.changing_links();
    if (!links.empty())
      changing = std::make_unique<ChangingLinks>(links, paths, flows, resources, solver);
  }

  void step(sim::Time now, std::vector<std::uint32_t>& arrived) {
    solver.move_to(now, ended);
    while (in_queues.next_time() == now)
      arrived.push_back(in_queues.pop());
    if (!ended.empty()) deliver(now, arrived);
    if (changing && changing->next_change() == now) changing->apply_changes(now);
    while (in_latency.next_time() == now) {
      const FlowId id = in_latency.pop();
      if (!in_latency.empty()) prefetch(flows[in_latency.front()]);
      solver.add(id);
    }
    solver.repair();
  }

  void deliver(sim::Time now, std::vector<std::uint32_t>& arrived) {
    if (ended.size() > 1) std::ranges::sort(ended, {}, &Solver::Ended::serial);
    for (const Solver::Ended& end : ended) {
      const sim::Time earliest =
          end.flow < earliest_ends.size() ? std::exchange(earliest_ends[end.flow], 0) : 0;
      if (earliest > now)
        in_queues.push(earliest, end.ticket);
      else
        arrived.push_back(end.ticket);
      flows.release(end.flow);
    }
    ended.clear();
  }

  Model model;
  Flows flows;
  Resources resources;
  PathFinder paths;
  Solver solver;
  LinkQueues queues{resources, model};
  std::unique_ptr<ChangingLinks> changing;  // null if no link has a profile
  sim::EventQueue<FlowId> in_latency;
  std::vector<sim::Time> earliest_ends;      // by flow; empty unless links have queues
  sim::EventQueue<std::uint32_t> in_queues;  // the tickets of flows that ended before that
  std::uint64_t started_count = 0;
  std::uint64_t slowed_by_window = 0;
  std::vector<Solver::Ended> ended;
};

Network::Network(const machine::Machine& platform, const Model& model, double tolerance)
    : platform_(platform), state_(std::make_unique<State>(platform, model, tolerance)) {}

Network::~Network() = default;

void Network::start(sim::Time now, machine::HostId from, machine::HostId to,
                    std::uint64_t payload_bytes, std::uint32_t ticket, Departure departure) {
  State& state = *state_;
  const PathFinder::Found& found =
      state.changing ? state.changing->find(now, from, to) : state.paths.find(from, to);
  const std::uint64_t bytes = payload_bytes + state.model.envelope_bytes;
  const SizeFactors factors = state.model.factors_for(bytes);
  const double latency = factors.latency * departure.slowdown * found.latency;
  sim::Time entry = std::max(now, after(departure.time, latency * sim::second));
  const double top_rate =
      factors.bandwidth * found.goodput * found.path.top_level * found.path.priority;
  double load = static_cast<double>(bytes) * departure.slowdown;
  if (found.fills_window && load > state.model.tcp_window) ++state.slowed_by_window;
  const FlowId id = state.flows.acquire();
  if (state.queues.matter() && from != to) {
    const auto [wait, least_time, free_bytes] =
        state.queues.admit(found.path, now, load / found.goodput);
    entry = std::max(entry, after(now, wait * sim::second));
    load = std::max(load - free_bytes * found.goodput, 0.0);
    if (id >= state.earliest_ends.size()) state.earliest_ends.resize(2 * std::size_t{id} + 1);
    state.earliest_ends[id] = after(now, least_time * sim::second);
  }

  Flow& flow = state.flows[id];
  flow.serial = ++state.started_count;
  flow.started = now;
  flow.duration = static_cast<double>(entry - now) + load * sim::second / top_rate;
  flow.path = found.path;
  flow.ticket = ticket;

  state.in_latency.push(entry, id);
  next_event_ = std::min(next_event_, entry);
  if (state.changing) [[unlikely]] {
    state.changing->follow(id, entry);
    next_event_ = std::min(next_event_, state.changing->next_change());
  }
}

std::uint64_t Network::slowed_by_window() const {
  return state_->slowed_by_window;
}

sim::Time Network::run(sim::Time limit, std::vector<std::uint32_t>& arrived) {
  State& state = *state_;
  const std::size_t arrived_before = arrived.size();
  while (next_event_ <= limit && next_event_ != sim::never) {
    const sim::Time now = next_event_;
    state.step(now, arrived);
    next_event_ = std::min(
        {state.in_latency.next_time(), state.solver.next_event(), state.in_queues.next_time()});
    if (state.changing) next_event_ = std::min(next_event_, state.changing->next_change());
    if (arrived.size() > arrived_before) return now;
  }
  return limit;
}

}  // namespace tutti::network
