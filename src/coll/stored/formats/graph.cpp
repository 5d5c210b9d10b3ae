#include "coll/stored/formats/graph.hpp"

#include <algorithm>
#include <array>
#include <queue>
#include <tuple>

#include "base/text.hpp"
#include "base/units.hpp"

namespace tutti::coll::stored {
namespace {

bool is_receive(const Operation& operation) {
  return operation.action.step.kind == Step::Kind::receive;
}

bool is_send(const Operation& operation) {
  return operation.action.step.kind == Step::Kind::send;
}

}  // namespace

OperationId OperationGraph::add(Operation operation) {
  if (operations_.size() == most_steps)
    throw InputError("a schedule may have at most {} steps", show_count(most_steps));
  operations_.push_back(std::move(operation));
  return static_cast<OperationId>(operations_.size() - 1);
}

// By the most messages in a row that lead to each, so that the ranks go through rounds together.
std::vector<OperationId> OperationGraph::sorted(bool with_messages) const {
  std::vector<std::vector<OperationId>> followers(operations_.size());
  std::vector<std::uint32_t> waiting(operations_.size());
  std::vector<std::uint32_t> rounds(operations_.size());
  using Ready = std::pair<std::uint32_t, OperationId>;
  std::priority_queue<Ready, std::vector<Ready>, std::greater<>> ready;
  for (OperationId id = 0; id < operations_.size(); ++id) {
    const Operation& operation = operations_[id];
    for (const OperationId earlier : operation.after)
      followers[earlier].push_back(id);
    waiting[id] = operation.after.size() + (with_messages && is_receive(operation) ? 1 : 0);
    if (waiting[id] == 0) ready.emplace(0, id);
  }

  std::vector<OperationId> order;
  const auto release = [&](OperationId id, std::uint32_t round) {
    rounds[id] = std::max(rounds[id], round);
    if (--waiting[id] == 0) ready.emplace(rounds[id], id);
  };
  while (!ready.empty()) {
    const auto [round, id] = ready.top();
    ready.pop();
    order.push_back(id);
    for (const OperationId follower : followers[id])
      release(follower, round);
    if (with_messages && is_send(operations_[id])) release(operations_[id].partner, round + 1);
  }
  if (order.size() < operations_.size()) refuse_circle(waiting);
  return order;
}

void OperationGraph::refuse_circle(const std::vector<std::uint32_t>& waiting) const {
  const auto is_stuck = [&](OperationId id) { return waiting[id] > 0; };
  const auto awaited_by = [&](OperationId id) {
    const auto found = std::ranges::find_if(operations_[id].after, is_stuck);
    return found != operations_[id].after.end() ? *found : operations_[id].partner;
  };
  OperationId start = 0;
  while (!is_stuck(start))
    ++start;
  for (std::vector<bool> seen(operations_.size()); !seen[start]; start = awaited_by(start))
    seen[start] = true;

  constexpr int most_listed = 6;
  const std::uint32_t first_line = operations_[start].action.step.line;
  std::string text;
  int listed = 0;
  std::uint32_t last_line = first_line;
  for (OperationId id = awaited_by(start); id != start; id = awaited_by(id)) {
    const std::uint32_t line = operations_[id].action.step.line;
    if (line == first_line || line == std::exchange(last_line, line)) continue;
    if (++listed <= most_listed) text += fmt::format("line {}, which waits for ", line);
  }
  schedule_.refuse(first_line, "deadlock: it waits for {}{}this line", text,
                   listed > most_listed ? "others that wait for " : "");
}

void OperationGraph::connect(const std::vector<Count>& keys, std::string_view key_name) {
  std::map<std::tuple<int, int, Count>, std::array<std::vector<OperationId>, 2>> ways;
  for (const OperationId id : sorted(false)) {
    const Operation& operation = operations_[id];
    const int peer = operation.action.step.peer;
    if (is_send(operation)) ways[{operation.rank, peer, keys[id]}][0].push_back(id);
    if (is_receive(operation)) ways[{peer, operation.rank, keys[id]}][1].push_back(id);
  }
  for (const auto& [way, ends] : ways) {
    const auto& [from, to, key] = way;
    const auto& [sends, receives] = ends;
    if (sends.size() != receives.size()) {
      const OperationId last = (sends.size() > receives.size() ? sends : receives).back();
      schedule_.refuse(operations_[last].action.step.line,
                       "rank {} sends {} to rank {} with {} {}, but that receives {}", from,
                       counted(sends.size(), "message"), to, key_name, key, receives.size());
    }
    for (std::size_t at = 0; at < sends.size(); ++at) {
      operations_[sends[at]].partner = receives[at];
      operations_[receives[at]].partner = sends[at];
    }
  }
  order_ = sorted(true);
}

void OperationGraph::check_races() const {
  std::vector<int> threads(schedule_.size());
  for (const Operation& operation : operations_)
    threads[operation.rank] = std::max(threads[operation.rank], operation.thread + 1);
  constexpr std::size_t most_clocks = std::size_t{1} << 27;
  const std::size_t clocks = operations_.size() * std::ranges::max(threads);
  if (clocks > most_clocks || clocks * threads.size() > 128 * most_clocks)
    schedule_.refuse(0, "it has too many steps and thread blocks to be checked for races");
  for (int rank = 0; rank < schedule_.size(); ++rank)
    check_races_of(rank, threads[rank]);
}

// With vector clocks: for each operation, the last one of each thread that has come before it.
void OperationGraph::check_races_of(int rank, int threads) const {
  std::vector<OperationId> clocks(operations_.size() * threads);
  Hazards hazards;
  for (const OperationId id : order_) {
    const Operation& operation = operations_[id];
    OperationId* const own = clocks.data() + std::size_t{id} * threads;
    const auto learn_from = [&](OperationId earlier) {
      const OperationId* const other = clocks.data() + std::size_t{earlier} * threads;
      for (int thread = 0; thread < threads; ++thread)
        own[thread] = std::max(own[thread], other[thread]);
    };
    std::ranges::for_each(operation.after, learn_from);
    if (is_receive(operation)) learn_from(operation.partner);
    if (operation.rank != rank) continue;

    own[operation.thread] = id + 1;
    const auto& [step, sources, targets] = operation.action;
    for (const OperationId earlier : hazards.before(sources.buffers(), targets.buffers())) {
      if (own[operations_[earlier].thread] > earlier) continue;
      schedule_.refuse(step.line,
                       "race on rank {}: it and line {} use the same chunk, one of them writes it, "
                       "and no dependency puts them in an order",
                       rank, operations_[earlier].action.step.line);
    }
    hazards.note(id, sources.buffers(), targets.buffers());
  }
}

// A receive is posted at the place of its send in the common order. So every wait is for a message
// that both ends have posted before.
void OperationGraph::sequence(Sequencer& sequencer) const {
  std::vector<std::uint32_t> places(operations_.size());
  std::vector<bool> comes_early(operations_.size());
  std::vector<Hazards> hazards(schedule_.size());
  for (std::uint32_t place = 0; place < order_.size(); ++place) {
    const Operation& operation = operations_[order_[place]];
    const Buffers reads = operation.action.sources.buffers();
    const Buffers writes = operation.action.targets.buffers();
    places[order_[place]] = place;
    if (is_receive(operation)) {
      comes_early[order_[place]] =
          std::ranges::any_of(hazards[operation.rank].before({}, writes),
                              [&](std::uint32_t use) { return use > places[operation.partner]; });
    }
    hazards[operation.rank].note(place, reads, writes);
  }

  std::vector<StepId> posted(operations_.size());
  std::map<OperationId, Buffer> landings;
  for (const OperationId id : order_) {
    const Operation& operation = operations_[id];
    const auto& [step, sources, targets] = operation.action;
    for (const OperationId earlier : operation.after) {
      if (is_receive(operations_[earlier]) || operations_[earlier].is_awaited)
        sequencer.wait(operation.rank, posted[earlier]);
    }
    if (is_send(operation)) {
      const Action& receive = operations_[operation.partner].action;
      Pieces landing = receive.targets;
      if (comes_early[operation.partner]) {
        landing = landings[operation.partner] =
            schedule_.ranks[step.peer].add_scratch(landing.count(), receive.step.line);
      }
      posted[operation.partner] = sequencer.add(step.peer, receive.step, {}, landing.buffers());
    }
    if (comes_early[id]) {
      sequencer.add(operation.rank, {.kind = Step::Kind::copy, .line = step.line},
                    {&landings[id], 1}, targets.buffers());
    } else if (step.kind != Step::Kind::wait && !is_receive(operation)) {
      posted[id] = sequencer.add(operation.rank, step, sources.buffers(), targets.buffers());
    }
  }
}

}  // namespace tutti::coll::stored
