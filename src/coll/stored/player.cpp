#include "coll/stored/player.hpp"

#include <algorithm>

#include "coll/registry/call_size.hpp"

namespace tutti::coll::stored {

// Turns chunks into the units of one call.
class Player {
 public:
  Player(const StoredSchedule& schedule, const Call& call, std::vector<std::uint32_t>* lines)
      : call_(call),
        steps_(schedule.ranks[call.peers.me()]),
        phases_(schedule.properties.phases[call.peers.me()]),
        chunks_(schedule.chunks),
        units_(call.collective == Collective::barrier ? 1 : telling_blocks(call)[0].count),
        scratch_(steps_.scratch().size()),
        lines_(lines) {}

  Schedule run_all() { return run(0, static_cast<StepId>(steps_.steps().size())); }

 private:
  // The steps from `first` up to `end`.
  Schedule run(StepId first, StepId end);

  // Where a chunk starts, in a row of blocks. The units are spread evenly over the chunks.
  Count start_of(Count chunk) const {
    __extension__ using Wide = __int128;
    return static_cast<Count>(Wide{chunk} * units_ / chunks_);
  }

  Buffer within_scratch(Buffer chunks) const {
    const Count phase = phases_[scratch_number(chunks.area)];
    const Count start = start_of(phase + chunks.offset);
    return {scratch_[scratch_number(chunks.area)], start - start_of(phase),
            start_of(phase + chunks.offset + chunks.count) - start};
  }

  // A call's blocks need not adjoin.
  Pieces in_units(Buffers buffers) const {
    Pieces pieces;
    for (Buffer left : buffers) {
      if (left.area >= Area::first_scratch) {
        pieces += within_scratch(left);
        continue;
      }
      const Blocks& blocks = left.area == Area::input ? call_.input : call_.output;
      while (!left.empty()) {
        const Count from = left.offset % chunks_;
        const Count length = std::min(left.count, chunks_ - from);
        pieces += blocks[static_cast<int>(left.offset / chunks_)].slice(
            start_of(from), start_of(from + length) - start_of(from));
        left = left.slice(length, left.count - length);
      }
    }
    return pieces;
  }

  // Moves `id` from the fork to its join.
  std::vector<Schedule> branches_at(StepId& id) {
    std::vector<Schedule> branches;
    StepId start = id + 1;
    for (int depth = 1; depth > 0;) {
      const Step::Kind kind = steps_.steps()[++id].kind;
      if (depth == 1 && (kind == Step::Kind::next || kind == Step::Kind::join))
        branches.push_back(run(std::exchange(start, id + 1), id));
      depth += (kind == Step::Kind::fork ? 1 : 0) - (kind == Step::Kind::join ? 1 : 0);
    }
    return branches;
  }

  const Call& call_;
  const RankSteps& steps_;
  const std::vector<Count>& phases_;
  Count chunks_;
  Count units_;  // in a block
  std::vector<Area> scratch_;
  std::vector<std::uint32_t>* lines_;
};

Schedule Player::run(StepId first, StepId end) {
  using enum Step::Kind;
  std::vector<StepId> posted;
  std::vector<Ticket> tickets;  // of those
  for (StepId id = first; id < end; ++id) {
    const Step& step = steps_.steps()[id];
    if (lines_ && step.kind != wait) lines_->push_back(step.line);
    if (step.is_message()) {
      const Pieces data = in_units(steps_.data(step));
      // With fewer units than chunks, some are empty. Both ends know which.
      if (data.empty() && !steps_.data(step).empty()) continue;
      const Peer peer = call_.peers[step.peer];
      step::Message message =
          step.kind == send ? coll::send(data, peer) : coll::receive(data, peer);
      message.padding = start_of(step.padding);
      if (step.blocking) {
        co_yield message;
      } else {
        const Ticket ticket = co_yield post(message);
        tickets.push_back(ticket);
        posted.push_back(id);
      }
    } else if (step.kind == wait) {
      const auto from = std::ranges::lower_bound(posted, step.first) - posted.begin();
      const auto to = std::ranges::upper_bound(posted, step.last) - posted.begin();
      if (from < to) co_yield coll::wait(tickets[from], tickets[to - 1]);
    } else if (step.kind == scratch) {
      const Buffer area = steps_.targets(step).front();
      const Buffer made = co_yield coll::scratch(within_scratch(area).count);
      scratch_[scratch_number(area.area)] = made.area;
    } else if (step.kind == fork) {
      std::vector<Schedule> branches = branches_at(id);
      co_yield together(branches);
    } else {
      const Pieces from = in_units(steps_.sources(step));
      const Pieces to = in_units(steps_.targets(step));
      if (from.empty() && step.sources > 0) continue;
      if (step.kind == copy)
        co_yield coll::copy(from, to);
      else
        co_yield combine(from, to, step.side);
    }
  }
  co_yield wait_all();
}

Schedule play(const StoredSchedule& schedule, Call call) {
  Player player(schedule, call, nullptr);
  co_yield player.run_all();
}

Schedule play_alone(const StoredSchedule& schedule, Call call, std::vector<std::uint32_t>* lines) {
  if (traits_of(call.collective).has(Traits::works_in_output) && call.input.size() > 0) {
    if (lines) lines->push_back(0);
    const Buffer own = call.output[call.output.size() > 1 ? call.peers.me() : 0];
    co_yield copy(call.input[0], own);
  }
  Player player(schedule, call, lines);
  co_yield player.run_all();
}

}  // namespace tutti::coll::stored
