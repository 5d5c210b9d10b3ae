#include "network/network.hpp"

#include <algorithm>
#include <utility>

#include "base/event_queue.hpp"
#include "base/prefetch.hpp"
#include "network/bundles.hpp"
#include "network/changing_links.hpp"
#include "network/flow.hpp"
#include "network/gpu_paths.hpp"
#include "network/link_queues.hpp"
#include "network/node_paths.hpp"
#include "network/path_finder.hpp"
#include "network/resource.hpp"
#include "network/solver.hpp"

namespace tutti::network {

struct Network::State {
  State(const machine::Machine& platform, Model parameters, double tolerance,
        std::size_t nodes_in_use)
      : model(std::move(parameters)),
        paths(platform, model, resources, nodes_in_use),
        solver(flows, resources, tolerance) {
    if (model.node) nodes.emplace(platform, *model.node, resources);
    if (platform.gpus().count > 0) gpus.emplace(platform, model, resources, paths);
    const std::vector<machine::ChangingLink> links = platform.changing_links();
    if (!links.empty())
      changing = std::make_unique<ChangingLinks>(links, paths, flows, resources, solver);
  }

  void step(sim::Time now, std::vector<std::uint32_t>& arrived) {
    solver.move_to(now, ended);
    while (in_queues.next_time() == now)
      arrived.push_back(in_queues.pop());
    while (short_on_gpus.next_time() == now)
      ended_on_gpus.push_back(short_on_gpus.pop());
    if (!ended.empty()) deliver(now, arrived);
    if (changing && changing->next_change() == now) changing->apply_changes(now);
    while (in_latency.next_time() == now) {
      const auto [member, flow] = in_latency.pop();
      if (const Entering* later = in_latency.upcoming(2)) prefetch(flows[later->flow]);
      solver.add(flow, member);
    }
    solver.repair();
  }

  void deliver(sim::Time now, std::vector<std::uint32_t>& arrived) {
    if (ended.size() > 1) {
      const auto in_order_of_starting = [](const Member& one, const Member& other) {
        if (one.started != other.started) return one.started < other.started;
        return static_cast<std::int32_t>(one.serial - other.serial) < 0;
      };
      std::ranges::sort(ended, in_order_of_starting, &Solver::Ended::member);
    }
    for (const auto& [member, flow] : ended) {
      const std::uint32_t ticket = member.ticket;
      const sim::Time earliest =
          ticket < earliest_ends.size() ? std::exchange(earliest_ends[ticket], 0) : 0;
      if (ticket >= gpu_mark)
        ended_on_gpus.push_back(ticket - gpu_mark);
      else if (ticket >= stream_mark)
        ended_streams.push_back(ticket - stream_mark);
      else if (earliest > now)
        in_queues.push(earliest, ticket);
      else
        arrived.push_back(ticket);
      bundles.leave(flow);
    }
    ended.clear();
  }

  // Links that change follow each transfer by itself.
  FlowId flow_for(const Path& way) { return changing ? bundles.open(way) : bundles.share(way); }

  struct Entering {
    Member member;
    FlowId flow;
  };

  // On tickets.
  static constexpr std::uint32_t stream_mark = 2U << 30;
  static constexpr std::uint32_t gpu_mark = 3U << 30;

  Model model;
  double goodput = 1 / (1 + model.wire_overhead);  // the part of a link's rate that is messages
  Flows flows;
  Bundles bundles{flows};
  Resources resources;
  PathFinder paths;
  std::optional<NodePaths> nodes;
  std::optional<GpuPaths> gpus;
  Solver solver;
  LinkQueues queues{resources, model};
  std::unique_ptr<ChangingLinks> changing;  // null if no link has a profile
  sim::EventQueue<Entering> in_latency;
  std::vector<sim::Time> earliest_ends;  // by ticket; empty unless links have queues
  sim::EventQueue<std::uint32_t>
      in_queues;  // the tickets of transfers that are no flows, or no longer
  Path path;      // of the transfer that is being started
  std::uint32_t started_count = 0;
  std::uint64_t slowed_by_window = 0;
  std::vector<Solver::Ended> ended;
  std::vector<std::uint32_t> ended_streams;
  sim::EventQueue<std::uint32_t> short_on_gpus;
  std::vector<std::uint32_t> ended_on_gpus;
};

Network::Network(const machine::Machine& platform, const Model& model, double tolerance,
                 std::size_t nodes_in_use)
    : platform_(platform),
      state_(std::make_unique<State>(platform, model, tolerance, nodes_in_use)) {}

Network::~Network() = default;

const NodeModel* Network::node_model() const {
  return state_->nodes ? &*state_->model.node : nullptr;
}

// The transfer waits until `entry`, and then has `bytes` to move.
inline void Network::launch(FlowId id, sim::Time now, sim::Time entry, double bytes,
                            std::uint32_t ticket) {
  State& state = *state_;
  state.in_latency.push(entry, {{bytes, now, ++state.started_count, ticket}, id});
  next_event_ = std::min(next_event_, entry);
}

void Network::start(sim::Time now, const Transfer& transfer, std::uint32_t ticket) {
  State& state = *state_;
  const machine::HostId from = transfer.from.host;
  const machine::HostId to = transfer.to.host;
  if (state.nodes && from == to) return start_in_node(now, transfer, ticket);

  const PathFinder::Found& found =
      state.changing ? state.changing->find(now, from, to) : state.paths.find(from, to);
  const std::uint64_t bytes = transfer.bytes + state.model.envelope_bytes;
  const SizeFactors factors = state.model.factors_for(bytes);
  const double in_nics = state.nodes ? state.nodes->nic_latency(transfer) : 0;
  const double latency = factors.latency * transfer.slowdown * (found.latency + in_nics);
  sim::Time entry = std::max(now, after(transfer.departure, latency * sim::second));
  double load = static_cast<double>(bytes) * transfer.slowdown;
  if (found.fills_window && load > state.model.tcp_window) ++state.slowed_by_window;
  load /= state.goodput;

  if (state.queues.matter() && from != to) {
    const auto [wait, least_time, free_bytes] = state.queues.admit(found.path, now, load);
    entry = std::max(entry, after(now, wait * sim::second));
    load = std::max(load - free_bytes, 0.0);
    if (ticket >= state.earliest_ends.size())
      state.earliest_ends.resize(2 * std::size_t{ticket} + 1);
    state.earliest_ends[ticket] = after(now, least_time * sim::second);
  }
  const bool is_narrowed = state.nodes && state.nodes->narrow_routes();
  if (is_narrowed) {
    state.path = found.path;
    state.nodes->through_nics(transfer, found.first_bandwidth, found.last_bandwidth, state.path);
  }
  const FlowId id = state.flow_for(is_narrowed ? state.path : found.path);
  launch(id, now, entry, load / factors.bandwidth, ticket);

  if (state.changing) [[unlikely]] {
    state.changing->follow(id);
    next_event_ = std::min(next_event_, state.changing->next_change());
  }
}

void Network::start_in_node(sim::Time now, const Transfer& transfer, std::uint32_t ticket) {
  State& state = *state_;
  const double latency = transfer.slowdown * state.nodes->latency(transfer);
  const sim::Time entry = std::max(now, after(transfer.departure, latency * sim::second));

  // A few cache lines move within the latency, and need no share of the memory.
  constexpr std::uint64_t few_cache_lines = 256;
  if (transfer.bytes <= few_cache_lines) {
    state.in_queues.push(entry, ticket);
    next_event_ = std::min(next_event_, entry);
    return;
  }
  state.nodes->through_memory(transfer, state.path);
  const double bytes = static_cast<double>(transfer.bytes) * transfer.slowdown;
  launch(state.flow_for(state.path), now, entry, bytes, ticket);
}

void Network::stream(sim::Time now, machine::Place place, double bytes, double top_rate,
                     std::uint32_t ticket) {
  state_->nodes->to_memory(place, top_rate, state_->path);
  launch(state_->flow_for(state_->path), now, now, bytes, State::stream_mark + ticket);
}

std::vector<std::uint32_t>& Network::ended_streams() {
  return state_->ended_streams;
}

void Network::start(sim::Time now, const GpuTransfer& transfer, std::uint32_t ticket) {
  State& state = *state_;
  const GpuPaths::Way& way = state.gpus->find(transfer);

  // Bytes that pass in a small part of the latency hardly meet others, and need no flow.
  constexpr double small_part = 0.02;
  if (const double alone = way.load / way.path.top_level; alone <= small_part * way.latency) {
    const sim::Time end = after(now, (way.latency + alone) * sim::second);
    state.short_on_gpus.push(end, ticket);
    next_event_ = std::min(next_event_, end);
    return;
  }
  launch(state.flow_for(way.path), now, after(now, way.latency * sim::second), way.load,
         State::gpu_mark + ticket);
}

std::vector<std::uint32_t>& Network::ended_on_gpus() {
  return state_->ended_on_gpus;
}

sim::Time Network::serve_copy(machine::Place place, sim::Time now, sim::Time start, double bytes) {
  return state_->nodes->serve_copy(place, now, start, bytes);
}

std::uint32_t Network::upcoming_ticket(std::size_t skipped) const {
  const State& state = *state_;
  if (state.in_queues.next_time() < state.in_latency.next_time()) {
    const std::uint32_t* const ticket = state.in_queues.upcoming(skipped);
    return ticket != nullptr ? *ticket : no_ticket;
  }
  const State::Entering* const later = state.in_latency.upcoming(skipped);
  return later != nullptr && later->member.ticket < State::stream_mark ? later->member.ticket
                                                                       : no_ticket;
}

std::uint32_t Network::next_ticket() const {
  const Flow* const flow = state_->solver.next_to_end();
  return flow != nullptr && flow->lead.ticket < State::stream_mark ? flow->lead.ticket : no_ticket;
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
    next_event_ = std::min({state.in_latency.next_time(), state.solver.next_event(),
                            state.in_queues.next_time(), state.short_on_gpus.next_time()});
    if (state.changing) next_event_ = std::min(next_event_, state.changing->next_change());
    if (arrived.size() > arrived_before || !state.ended_streams.empty() ||
        !state.ended_on_gpus.empty())
      return now;
  }
  return limit;
}

}  // namespace tutti::network
