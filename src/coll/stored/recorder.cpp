#include "coll/stored/recorder.hpp"

#include <numeric>
#include <optional>

#include "base/units.hpp"
#include "coll/language/strand.hpp"
#include "coll/registry/call_size.hpp"

namespace tutti::coll::stored {
namespace {

// No step depends on what a message holds, so a rank is run alone and never has to wait.
class RecordingStrand final : public Strand {
 public:
  struct Sheet {
    RankSteps& steps;
    std::size_t& room;  // for the steps of all ranks
    bool skips_copy;    // the first, with which every allreduce and allgather starts
  };

  RecordingStrand(Sheet& sheet, Schedule schedule, int lane)
      : Strand(std::move(schedule), lane), sheet_(sheet) {}

  void finish() {
    advance();
    close_fork();
  }

 private:
  void start(const step::Message& message) override {
    const bool sends = message.direction == step::Direction::send;
    const Buffers data = message.data.buffers();
    const Step step{.kind = sends ? Step::Kind::send : Step::Kind::receive,
                    .blocking = is_blocking(),
                    .peer = message.rank,
                    .padding = message.padding};
    posted_.push_back(add(step, sends ? data : Buffers{}, sends ? Buffers{} : data));
    pending_.push_back(!step.blocking);
  }

  bool settle(step::Wait wait) override {
    while (settled_ < std::ssize(pending_) && !pending_[settled_])
      ++settled_;
    std::optional<Step> step;
    for (Ticket ticket = std::max(wait.first, settled_); ticket < wait.last; ++ticket) {
      if (!pending_.at(ticket)) continue;
      pending_[ticket] = false;
      if (!step) step = {.kind = Step::Kind::wait, .first = posted_[ticket]};
      step->last = posted_[ticket];
    }
    if (step) add(*step);
    return true;
  }

  void perform(const step::Copy& copy) override {
    if (!std::exchange(sheet_.skips_copy, false))
      add({.kind = Step::Kind::copy}, copy.from.buffers(), copy.to.buffers());
  }

  void perform(const step::Combine& combine) override {
    add({.kind = Step::Kind::reduce, .side = combine.side}, combine.operand.buffers(),
        combine.result.buffers());
  }

  Area new_area(Count count) override {
    close_fork();
    return sheet_.steps.add_scratch(count).area;
  }

  // A branch is written down at once, and has ended when the strand gets it.
  std::unique_ptr<Strand> branch(Schedule schedule, int lane) override {
    if (lane != last_lane_ + 1) close_fork();
    sheet_.steps.add({.kind = last_lane_ < 0 ? Step::Kind::fork : Step::Kind::next});
    last_lane_ = lane;
    auto strand = std::make_unique<RecordingStrand>(sheet_, std::move(schedule), lane);
    strand->finish();
    return strand;
  }

  void close_fork() {
    if (std::exchange(last_lane_, -1) >= 0) sheet_.steps.add({.kind = Step::Kind::join});
  }

  StepId add(const Step& step, Buffers sources = {}, Buffers targets = {}) {
    close_fork();
    if (sheet_.room-- == 0)
      throw InputError("a schedule may have at most {} steps", show_count(most_steps));
    return sheet_.steps.add(step, sources, targets);
  }

  Sheet& sheet_;
  std::vector<StepId> posted_;  // by ticket
  std::vector<bool> pending_;
  Ticket settled_ = 0;  // none before it is pending
  int last_lane_ = -1;  // of the fork that is open
};

Count common_divisor(const RankSteps& rank, Count divisor) {
  for (const Step& step : rank.steps()) {
    divisor = std::gcd(divisor, step.padding);
    for (const Buffers buffers : {rank.sources(step), rank.targets(step)}) {
      for (const Buffer buffer : buffers)
        divisor = std::gcd(divisor, std::gcd(buffer.offset, buffer.count));
    }
  }
  return divisor;
}

}  // namespace

StoredSchedule record(const std::string& name, int ranks,
                      const std::function<Call(int rank)>& call_of,
                      const std::function<Schedule(const Call&)>& schedule_of) {
  const Call first = call_of(0);
  const bool is_barrier = first.collective == Collective::barrier;
  StoredSchedule schedule{.path = name,
                          .name = name,
                          .collective = storable_form(first.collective),
                          .root = first.root,
                          .bytes = block_bytes(first)};
  const bool starts_with_copy =
      schedule.collective == Collective::allreduce || schedule.collective == Collective::allgather;
  const Count units = is_barrier ? 1 : telling_blocks(first)[0].count;

  std::size_t room = most_steps;
  Count chunk = units;
  for (int rank = 0; rank < ranks; ++rank) {
    RecordingStrand::Sheet sheet{schedule.ranks.emplace_back(), room, starts_with_copy};
    RecordingStrand(sheet, schedule_of(call_of(rank)), 0).finish();
    chunk = common_divisor(sheet.steps, chunk);
  }
  for (RankSteps& rank : schedule.ranks)
    rank.coarsen(chunk);
  schedule.chunks = units / chunk;
  return schedule;
}

}  // namespace tutti::coll::stored
