#include "drivers/replay/graph/graph_driver.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace tutti::drivers {
namespace {

using trace::Node;

// How long so many seconds of work take on a host that has a changing part of its speed.
double stretched(double seconds, sim::Time start, const machine::Profile& speed) {
  const double first = sim::to_seconds(start);
  for (double date = first; date < sim::to_seconds(sim::horizon) && speed.highest() > 0;) {
    const auto [fraction, until] = speed.at(date);
    if (fraction > 0 && date + seconds / fraction <= until)
      return date - first + seconds / fraction;
    seconds -= fraction * (until - date);
    date = until;
  }
  return std::numeric_limits<double>::infinity();
}

}  // namespace

GraphDriver::GraphDriver(kernel::Kernel& kernel, const scenario::Scenario& scenario,
                         const trace::Graphs& trace)
    : LocalPort(kernel),
      kernel_(kernel),
      scenario_(scenario),
      trace_(trace),
      left_(trace.ranks),
      chooser_(scenario.new_chooser()),
      executor_(*this, nullptr, chooser_, *scenario.machine, scenario.hosts),
      all_ranks_(trace.ranks),
      world_(executor_, all_ranks_),
      players_(trace.ranks) {
  set_timed(!observers().empty());
  std::iota(all_ranks_.begin(), all_ranks_.end(), 0);
  if (scenario.options.gpus) gpus_ = scenario.gpu_of_each_rank();
  for (const trace::ProcessGroup& group : trace.groups) {
    Venue& venue = venues_.emplace_back(Venue{{executor_, group.members}});
    for (const kernel::Rank member : group.members) {
      venue.places.emplace(member, venue.places.size());
      if (!gpus_.empty()) venue.gpus.push_back(gpus_[member]);
    }
  }
  for (const kernel::Rank each : all_ranks_) {
    const trace::Graph& graph = trace.of(each);
    Player& self = players_[each];
    self.left = graph.nodes.size();
    self.awaited.resize(self.left);
    for (const NodeIndex successor : graph.successors)
      ++self.awaited[successor];
    for (NodeIndex index = 0; index < self.left; ++index) {
      self.overlap.expect(graph.nodes[index]);
      if (self.awaited[index] == 0) self.ready.push(index);
    }
  }
}

// A rank's own turn may come at any time, and does whatever is due.
void GraphDriver::take_turn(kernel::Turn turn) {
  if (players_[turn.rank].has_ended) return;
  begin_turn(turn);
  if (turn.token != kernel::program_token) return hand_over(turn.token);

  Player& self = player();
  for (; !self.endings.empty() && self.endings.top().first <= kernel_.now(); self.endings.pop()) {
    const NodeIndex index = self.endings.top().second;
    self.overlap.count(node(index), -1, kernel_.now());
    if (node(index).unit != Node::no_unit) self.is_busy[node(index).unit] = false;
    end(index);
  }
  for (const NodeIndex index : std::exchange(self.expected, {})) {
    if (self.awaited[index] > 0) self.received_early.emplace(index, post_receive(index));
  }
  start_ready_nodes();
  if (self.left > 0) return show_state();
  self.has_ended = true;
  --left_;
  rank_ended(rank());
}

void GraphDriver::end(NodeIndex index) {
  Player& self = player();
  --self.left;
  for (const NodeIndex next : trace_.of(rank()).successors_of(index)) {
    if (--self.awaited[next] == 0) self.ready.push(next);
  }
}

// A unit chooses only when all that can be ready is, and then takes the first in program order.
void GraphDriver::start_ready_nodes() {
  Player& self = player();
  while (true) {
    while (!self.ready.empty()) {
      const NodeIndex index = self.ready.top();
      self.ready.pop();
      if (node(index).kind != Node::work)
        start_communication(index);
      else if (node(index).unit == Node::no_unit)
        start_work(index);
      else
        self.queued[node(index).unit].push(index);
    }
    std::size_t unit = 0;
    while (unit < Node::no_unit && (self.is_busy[unit] || self.queued[unit].empty()))
      ++unit;
    if (unit == Node::no_unit) return;
    const NodeIndex index = self.queued[unit].top();
    self.queued[unit].pop();
    start_work(index);
  }
}

// Without a recorded duration, it is the roofline's.
double GraphDriver::seconds_of(const Node& work) const {
  if (!scenario_.measures_computation) return 0;
  const machine::Machine& platform = *scenario_.machine;
  const machine::HostId host = scenario_.hosts[rank()];
  const double slowdown = 1 / scenario_.protocol().core_speed;
  if (work.seconds > 0) return work.seconds * slowdown;

  const auto bytes = static_cast<double>(work.bytes);
  if (const machine::Gpus& gpus = platform.gpus(); !gpus_.empty() && !work.on_cpu)
    return std::max(work.flops / gpus.speed, bytes / gpus.memory_bandwidth) * slowdown;
  return std::max(kernel_.cores().seconds_on_free_core(rank(), {work.flops, kernel::Work::flops}),
                  bytes / platform.inside(host).peak_bandwidth()) *
         slowdown;
}

// The CPU may still be busy with MPI's messages.
void GraphDriver::start_work(NodeIndex index) {
  const Node& work = node(index);
  const double seconds = seconds_of(work);
  if (seconds == 0) return end(index);
  if (work.unit != Node::no_unit) player().is_busy[work.unit] = true;
  player().overlap.count(work, 1, kernel_.now());
  const sim::Time start = work.on_cpu ? kernel_.clock_of(rank()) : kernel_.now();
  const machine::Profile* const speed = scenario_.machine->speed_profile(scenario_.hosts[rank()]);
  end_at(index, start + sim::from_seconds(speed ? stretched(seconds, start, *speed) : seconds));
}

void GraphDriver::end_at(NodeIndex index, sim::Time time) {
  player().endings.emplace(time, index);
  set_alarm(rank(), time);
}

}  // namespace tutti::drivers
