#include "coll/stored/stored_schedule.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "coll/registry/call_size.hpp"

namespace tutti::coll::stored {

StepId RankSteps::add(Step step, Buffers sources, Buffers targets) {
  step.start = static_cast<std::uint32_t>(buffers_.size());
  step.sources = static_cast<std::uint32_t>(sources.size());
  step.targets = static_cast<std::uint32_t>(targets.size());
  buffers_.insert(buffers_.end(), sources.begin(), sources.end());
  buffers_.insert(buffers_.end(), targets.begin(), targets.end());
  steps_.push_back(step);
  return static_cast<StepId>(steps_.size() - 1);
}

void RankSteps::add_wait(StepId message) {
  if (steps_.back().kind == Step::Kind::wait && steps_.back().last + 1 == message)
    steps_.back().last = message;
  else
    add({.kind = Step::Kind::wait, .first = message, .last = message});
}

Buffer RankSteps::add_scratch(Count chunks, std::uint32_t line) {
  const std::size_t area = static_cast<std::size_t>(Area::first_scratch) + scratch_.size();
  const Buffer buffer = scratch_.emplace_back(Buffer{static_cast<Area>(area), 0, chunks});
  add({.kind = Step::Kind::scratch, .line = line}, {}, {&buffer, 1});
  return buffer;
}

void RankSteps::coarsen(Count factor) {
  for (std::vector<Buffer>* list : {&buffers_, &scratch_}) {
    for (Buffer& buffer : *list)
      buffer = {buffer.area, buffer.offset / factor, buffer.count / factor};
  }
  for (Step& step : steps_)
    step.padding /= factor;
}

void RankSteps::for_each(const std::function<void(StepId, int)>& visit) const {
  constexpr int most_branches = 16;
  int lane = 0;
  for (StepId id = 0; id < steps_.size(); ++id) {
    if (steps_[id].kind == Step::Kind::fork) lane = lane * most_branches + 1;
    if (steps_[id].kind == Step::Kind::next) ++lane;
    if (steps_[id].kind == Step::Kind::join) lane = (lane - 1) / most_branches;
    visit(id, lane);
  }
}

std::size_t StoredSchedule::messages() const {
  std::size_t count = 0;
  for (const RankSteps& rank : ranks)
    count += std::ranges::count(rank.steps(), Step::Kind::send, &Step::kind);
  return count;
}

Buffer StoredSchedule::whole(int rank, Area area) const {
  const Traits& traits = traits_of(collective);
  const Extent extent = area == Area::input ? traits.input : traits.output;
  return {area, 0, chunks * blocks_in(extent, size(), rank == root)};
}

InputError StoredSchedule::error_at(std::uint32_t line, std::string_view cause) const {
  return line > 0 ? InputError("{}:{}: {}", path, line, cause) : InputError("{}: {}", path, cause);
}

Count count_of(Buffers buffers) {
  Count count = 0;
  for (const Buffer buffer : buffers)
    count += buffer.count;
  return count;
}

void for_each_run(Buffers one, Buffers other, const std::function<void(Buffer, Buffer)>& visit) {
  auto next = other.begin();
  Buffer right;
  for (Buffer left : one) {
    while (!left.empty() && (!right.empty() || next != other.end())) {
      if (right.empty()) right = *next++;
      const Count length = std::min(left.count, right.count);
      visit(left.first(length), right.first(length));
      left = left.slice(length, left.count - length);
      right = right.slice(length, right.count - length);
    }
  }
}

Collective storable_form(Collective collective) {
  if (collective == Collective::allgatherv) return Collective::allgather;
  if (collective == Collective::reduce_scatter) return Collective::reduce_scatter_block;
  if (collective == Collective::gatherv) return Collective::gather;
  if (collective == Collective::scatterv) return Collective::scatter;
  if (traits_of(collective).input == Extent::each_rank && !has_common_size(traits_of(collective)))
    return Collective::alltoall;
  if (traits_of(collective).output != Extent::each_neighbor) return collective;
  throw InputError(
      "a schedule file cannot hold {}: the neighbours are known only when it is called",
      name_of(collective));
}

std::vector<std::vector<StepId>> pair_messages(const StoredSchedule& schedule) {
  struct End {
    std::tuple<int, int, int> way;  // from, to and lane
    StepId id;
  };
  std::vector<End> sends;
  std::vector<End> receives;
  std::vector<std::vector<StepId>> partners(schedule.size());
  for (int rank = 0; rank < schedule.size(); ++rank) {
    const std::span<const Step> steps = schedule.ranks[rank].steps();
    partners[rank].resize(steps.size());
    schedule.ranks[rank].for_each([&](StepId id, int lane) {
      const Step& step = steps[id];
      if (step.kind == Step::Kind::send) sends.push_back({{rank, step.peer, lane}, id});
      if (step.kind == Step::Kind::receive) receives.push_back({{step.peer, rank, lane}, id});
    });
  }
  std::ranges::stable_sort(sends, {}, &End::way);
  std::ranges::stable_sort(receives, {}, &End::way);

  for (std::size_t at = 0; at < std::max(sends.size(), receives.size()); ++at) {
    const bool has_send =
        at < sends.size() && (at >= receives.size() || sends[at].way <= receives[at].way);
    const End& end = has_send ? sends[at] : receives[at];
    const auto [from, to, lane] = end.way;
    const RankSteps& sender = schedule.ranks[from];
    const RankSteps& receiver = schedule.ranks[to];
    if (!has_send) {
      schedule.refuse(receiver.steps()[end.id].line,
                      "rank {} receives more messages from rank {} than that sends to it", to,
                      from);
    }
    const Step& send = sender.steps()[end.id];
    if (at >= receives.size() || receives[at].way != end.way) {
      schedule.refuse(
          send.line, "rank {} sends more messages to rank {} than that receives from it", from, to);
    }
    const Step& receive = receiver.steps()[receives[at].id];
    const Count sent = count_of(sender.data(send));
    const Count expected = count_of(receiver.data(receive));
    if (sent != expected) {
      schedule.refuse(send.line, "rank {} sends {}, but rank {} expects {} in line {}", from,
                      counted(sent, "chunk"), to, expected, receive.line);
    }
    if (send.padding != receive.padding)
      schedule.refuse(send.line, "its receive in line {} has another padding", receive.line);
    partners[from][end.id] = receives[at].id;
    partners[to][receives[at].id] = end.id;
  }
  return partners;
}

}  // namespace tutti::coll::stored
