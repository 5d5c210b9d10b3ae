#include "coll/verify/machine.hpp"

#include <algorithm>

#include "coll/registry/collectives.hpp"
#include "coll/verify/fault.hpp"

namespace tutti::coll::verify {
namespace {

using Access = SymbolicMemory::Access;

// Ends a run from inside a schedule.
struct OutOfSteps {};

}  // namespace

class Machine::SymbolicStrand final : public Strand {
 public:
  SymbolicStrand(Machine& machine, int rank, Schedule schedule)
      : Strand(std::move(schedule)), machine_(machine), rank_(rank), heard_from_(rank) {}

  SymbolicStrand(SymbolicStrand& parent, Schedule schedule, int lane, Branch branch)
      : Strand(std::move(schedule), lane),
        machine_(parent.machine_),
        rank_(parent.rank_),
        heard_from_(parent.heard_from_),
        parent_(&parent),
        branch_(branch) {}

 private:
  void start(const step::Message& message) override {
    posted_.push_back(machine_.post(rank_, lane(), branch_, message, heard_from_));
  }

  // A schedule beside this one must not learn of it: with another timing, it has gone ahead.
  void hear(SetId news) {
    heard_from_ = machine_.sets_.join(heard_from_, news);
    if (parent_)
      parent_->hear(news);
    else
      machine_.ranks_[rank_].heard_from = heard_from_;
  }

  bool settle(step::Wait wait) override {
    if (wait.first < 0 || wait.last > std::ssize(posted_))
      throw Fault("waits for a message that it has not posted");
    wait.first = std::max(wait.first, settled_);
    // Those before `matched_` were looked at in an earlier attempt.
    for (matched_ = std::max(matched_, wait.first); matched_ < wait.last; ++matched_) {
      if (!machine_.messages_[posted_[matched_]].matched) return false;
    }
    matched_ = 0;
    for (Ticket ticket = wait.first; ticket < wait.last; ++ticket) {
      Message& message = machine_.messages_[posted_[ticket]];
      if (machine_.settle(message) && machine_.tracks_news_ && !message.sends) hear(message.news);
    }
    if (wait.first == settled_) settled_ = std::max(settled_, wait.last);
    return true;
  }

  void perform(const step::Copy& copy) override { machine_.copy(rank_, branch_, copy); }
  void perform(const step::Combine& combine) override { machine_.combine(rank_, branch_, combine); }

  Area new_area(Count count) override {
    machine_.next_step(rank_);
    return machine_.memory(rank_).add_scratch(count);
  }

  std::unique_ptr<Strand> branch(Schedule schedule, int new_lane) override {
    const bool first_of_fork = new_lane != last_lane_ + 1;
    if (first_of_fork) fork_ = machine_.next_step(rank_);
    last_lane_ = new_lane;
    return std::make_unique<SymbolicStrand>(*this, std::move(schedule), new_lane,
                                            machine_.memory(rank_).add_branch(branch_, fork_));
  }

  Machine& machine_;
  int rank_;
  SetId heard_from_;
  SymbolicStrand* parent_ = nullptr;
  Branch branch_ = main_branch;
  std::vector<MessageId> posted_;  // by ticket
  Ticket settled_ = 0;             // all before this are
  Ticket matched_ = 0;
  std::uint32_t fork_ = 0;
  int last_lane_ = -1;
};

bool Machine::run(std::span<const Call> calls, const Launcher& launch,
                  std::optional<std::uint64_t> most_steps) {
  step_.reset();
  start(calls, launch);
  if (most_steps) most_steps_ = *most_steps;
  for (std::size_t turn = 0; turn < ready_.size(); ++turn) {  // NOLINT(*-loop-convert): it grows
    if (advance(ready_[turn])) continue;
    if (most_steps) return false;
    throw endless(ready_[turn]);
  }
  check_for_deadlock();
  return true;
}

void Machine::run_in_steps(std::span<const Call> calls, const Launcher& launch,
                           const StepWatcher& watch) {
  std::vector<Transfer>& transfers = step_.emplace();
  start(calls, launch);
  for (MessageId unoffered = 0; !ready_.empty();) {
    for (const int rank : std::exchange(ready_, {})) {
      if (!advance(rank)) throw endless(rank);
    }
    watch(std::exchange(transfers, {}));
    while (unoffered < messages_.size())
      match(unoffered++);
  }
  check_for_deadlock();
}

void Machine::start(std::span<const Call> calls, const Launcher& launch) {
  size_ = static_cast<int>(calls.size());
  reduces_ = traits_of(calls.front().collective).has(Traits::reduces);
  tracks_news_ = calls.front().collective == Collective::barrier;
  sets_.reset(size_);
  ranks_.resize(std::max(ranks_.size(), calls.size()));
  messages_.clear();
  pieces_.clear();
  ready_.clear();
  unmatched_.assign(2 * calls.size() * calls.size(), no_message);
  number_of_.resize(size_);

  Count units = 0;
  for (const Call& call : calls)
    units += call.input.count() + call.output.count();
  steps_ = 0;
  most_steps_ = 100'000 + 256 * Count{size_} * size_ + std::min<Count>(8 * units, 4'000'000);

  for (int rank = 0; rank < size_; ++rank) {
    Participant& participant = ranks_[rank];
    number_of_[calls[rank].peers[rank].rank] = rank;
    participant.memory.reset(calls[rank], (Count{1} << 30) + 64 * units);
    participant.strand = std::make_unique<SymbolicStrand>(*this, rank, launch(calls[rank]));
    participant.steps = 0;
    participant.heard_from = rank;
    participant.ready = false;
    wake(rank);
  }
}

void Machine::wake(int rank) {
  if (!std::exchange(ranks_[rank].ready, true)) ready_.push_back(rank);
}

bool Machine::advance(int rank) {
  Participant& participant = ranks_[rank];
  participant.ready = false;
  try {
    if (participant.strand && participant.strand->advance()) participant.strand.reset();
  } catch (const OutOfSteps&) {
    return false;
  } catch (const std::exception& error) {
    throw Fault("{}: {}", name_of_step(rank, participant.steps), error.what());
  }
  return true;
}

std::string Machine::name_of_step(int rank, std::uint32_t step) const {
  return namer_ ? namer_(rank, step) : fmt::format("rank {}, step {}", rank, step);
}

Fault Machine::endless(int rank) const {
  return Fault("rank {}, step {}: does not seem to end", rank, ranks_[rank].steps);
}

void Machine::check_for_deadlock() const {
  if (std::ranges::all_of(messages_, &Message::matched)) return;
  constexpr int most_listed = 4;
  std::string waits;
  int listed = 0;
  for (const Message& message : messages_) {
    if (message.matched || ++listed > most_listed) continue;
    const std::span<const Buffer> data = pieces_of(message);
    const SymbolicMemory& memory = ranks_[message.rank].memory;
    waits += fmt::format("; {}: nothing meets its {} rank {} ({})",
                         name_of_step(message.rank, message.step),
                         message.sends ? "send to" : "receive from", message.peer,
                         data.empty() ? "empty" : memory.place(data[0].area, data[0].offset));
  }
  throw Fault("deadlock if no send is buffered{}{}", waits, listed > most_listed ? "; ..." : "");
}

std::uint32_t Machine::next_step(int rank) {
  if (++steps_ > most_steps_) throw OutOfSteps{};
  if (pulse_) pulse_->store(pulse_->load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  return ++ranks_[rank].steps;
}

std::span<const Buffer> Machine::pieces_of(const Message& message) const {
  return std::span(pieces_).subspan(message.first_piece, message.pieces);
}

Machine::MessageId Machine::post(int rank, int lane, Branch branch, const step::Message& step,
                                 SetId news) {
  const std::uint32_t number = next_step(rank);
  if (step.rank < 0 || step.rank >= size_) throw Fault("there is no rank {}", step.rank);
  const bool sends = step.direction == step::Direction::send;
  const std::span<const Buffer> data = step.data.buffers();
  messages_.push_back({.rank = rank,
                       .peer = number_of_[step.rank],
                       .lane = lane,
                       .sends = sends,
                       .step = number,
                       .first_piece = static_cast<std::uint32_t>(pieces_.size()),
                       .pieces = static_cast<std::uint32_t>(data.size()),
                       .count = step.data.count(),
                       .padding = step.padding,
                       .news = news});
  if (step.padding < 0) throw Fault("pads a message to less than its size");

  for (const Buffer piece : data) {
    pieces_.push_back(piece);
    for (Cell& cell : memory(rank).access(piece, sends ? Access::read : Access::write, branch))
      cell.in_flight = sends ? cell.in_flight + 1 : Cell::receiving;
  }
  const auto id = static_cast<MessageId>(messages_.size() - 1);
  if (!step_) match(id);
  return id;
}

void Machine::match(MessageId id) {
  Message& message = messages_[id];
  const int from = message.sends ? message.rank : message.peer;
  const int to = message.sends ? message.peer : message.rank;
  MessageId* const lasts = &unmatched_[2 * (std::size_t(from) * size_ + to)];
  MessageId& last_other = lasts[message.sends ? 1 : 0];
  for (MessageId before = last_other; before != no_message;) {
    const MessageId other_id = messages_[before].next;
    Message& other = messages_[other_id];
    if (other.lane != message.lane) {
      before = other_id == last_other ? no_message : other_id;
      continue;
    }
    messages_[before].next = other.next;
    if (other_id == last_other) last_other = before == other_id ? no_message : before;
    wake(other.rank);
    if (step_) wake(message.rank);
    return message.sends ? deliver(message, other) : deliver(other, message);
  }
  MessageId& last = lasts[message.sends ? 0 : 1];
  message.next = last == no_message ? id : std::exchange(messages_[last].next, id);
  last = id;
}

void Machine::deliver(Message& send, Message& receive) {
  if (send.count != receive.count || send.padding != receive.padding) {
    throw Fault("rank {} sends {} units in its step {}, but rank {} expects {} in its step {}",
                send.rank, send.count + send.padding, send.step, receive.rank,
                receive.count + receive.padding, receive.step);
  }
  load(send.rank, pieces_of(send));
  store(receive.rank, pieces_of(receive), receive.step);
  receive.news = send.news;
  send.matched = true;
  receive.matched = true;
  if (step_) step_->push_back({send.rank, receive.rank, send.count + send.padding});
}

// False if it has been settled before.
bool Machine::settle(Message& message) {
  if (std::exchange(message.settled, true)) return false;
  for (const Buffer piece : pieces_of(message)) {
    for (Cell& cell : memory(message.rank).cells(piece))
      cell.in_flight = message.sends ? cell.in_flight - 1 : 0;
  }
  return true;
}

}  // namespace tutti::coll::verify
