#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "coll/language/strand.hpp"
#include "coll/verify/fault.hpp"
#include "coll/verify/symbolic_memory.hpp"

namespace tutti::coll::verify {

// Runs the schedules of all ranks on symbols. No send is buffered: it completes only once it has
// met its receive. Messages match in a fixed order, so one run stands for every timing.
class Machine {
 public:
  using Launcher = std::function<Schedule(const Call&)>;

  // It counts all its steps in `pulse`, as a sign of life.
  explicit Machine(std::atomic<std::uint64_t>* pulse = nullptr) : pulse_(pulse) {}

  // One call for each rank. Throws a Fault that names the rank and its step, counted from 1. False
  // if it gave up because the ranks took more than `most_steps` in all.
  bool run(std::span<const Call> calls, const Launcher& launch,
           std::optional<std::uint64_t> most_steps = {});

  // How faults name a rank's step, in place of "rank 2, step 7".
  using StepNamer = std::function<std::string(int rank, std::uint32_t step)>;
  void name_steps(StepNamer namer) { namer_ = std::move(namer); }
  std::string name_of_step(int rank, std::uint32_t step) const;

  // Of all ranks, in the last run.
  std::uint64_t steps() const { return steps_; }

  struct Transfer {
    int from;
    int to;
    Count units;
  };
  using StepWatcher = std::function<void(std::span<const Transfer>)>;

  // The same, in lockstep: all the sends that have met their receives travel together, and then
  // each rank goes as far as it can. `watch` is called after each such step, and before the first.
  void run_in_steps(std::span<const Call> calls, const Launcher& launch, const StepWatcher& watch);

  const RankSets& sets() const { return sets_; }
  SymbolicMemory& memory(int rank) { return ranks_[rank].memory; }

  // The ranks whose start this one's end depends on. Kept only for a barrier.
  SetId heard_from(int rank) const { return ranks_[rank].heard_from; }

 private:
  class SymbolicStrand;
  using MessageId = std::uint32_t;
  static constexpr MessageId no_message = ~MessageId{0};

  struct Message {
    int rank;
    int peer;
    int lane;
    bool sends;
    bool matched = false;
    bool settled = false;
    std::uint32_t step;
    std::uint32_t first_piece;
    std::uint32_t pieces;
    Count count;
    Count padding;
    SetId news;                   // what its sender had heard
    MessageId next = no_message;  // in its ring of unmatched ones
  };

  // Consecutive units on their way.
  struct Stretch {
    Symbol symbol;
    Count count;
  };

  struct Participant {
    SymbolicMemory memory;
    std::unique_ptr<Strand> strand;
    std::uint32_t steps = 0;
    SetId heard_from = 0;
    bool ready = false;
  };

  void start(std::span<const Call> calls, const Launcher& launch);
  bool advance(int rank);
  Fault endless(int rank) const;
  void wake(int rank);
  void check_for_deadlock() const;

  MessageId post(int rank, int lane, Branch branch, const step::Message& step, SetId news);
  void match(MessageId id);
  void deliver(Message& send, Message& receive);
  bool settle(Message& message);
  void copy(int rank, Branch branch, const step::Copy& step);
  void combine(int rank, Branch branch, const step::Combine& step);

  std::uint32_t next_step(int rank);
  std::span<const Buffer> pieces_of(const Message& message) const;
  void load(int rank, std::span<const Buffer> pieces);
  void store(int rank, std::span<const Buffer> pieces, std::uint32_t step);
  void unload(int rank, std::span<const Buffer> pieces, auto put);

  std::atomic<std::uint64_t>* pulse_;
  StepNamer namer_;
  std::uint64_t steps_ = 0;
  std::uint64_t most_steps_ = 0;
  int size_ = 0;
  bool reduces_ = false;
  bool tracks_news_ = false;
  std::optional<std::vector<Transfer>> step_;  // in lockstep, those of the current step
  RankSets sets_;
  std::vector<Participant> ranks_;
  std::vector<int> number_of_;  // for each rank of the communicator, its number among the peers
  std::vector<int> ready_;
  std::vector<Message> messages_;
  std::vector<Buffer> pieces_;
  std::vector<Stretch> carried_;  // from load() to unload()

  // For each sender and receiver, the last of a ring of sends and of one of receives.
  std::vector<MessageId> unmatched_;
};

}  // namespace tutti::coll::verify
