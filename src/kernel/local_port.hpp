#pragma once

#include "kernel/kernel.hpp"
#include "kernel/port.hpp"

namespace tutti::kernel {

// The port of ranks that live in the kernel's process. A subclass knows how to suspend one.
class LocalPort : public Port {
 public:
  explicit LocalPort(Kernel& kernel) : kernel_(kernel) {}

  // From now on the port acts for this turn's rank.
  void begin_turn(Turn turn) { begin_turn(turn, turn.rank); }

  // A rank can be in several waits at once, one for each of its threads. The kernel then names
  // `waiter`, a number above all ranks, in the turn that ends the wait.
  void begin_turn(Turn turn, Rank waiter) {
    turn_ = turn;
    waiter_ = waiter;
    observers().tell(&Observer::began_turn, turn, waiter);
  }

  Turn turn() const { return turn_; }
  Rank rank() const { return turn_.rank; }
  Rank waiter() const { return waiter_; }

  void enter(CallSite site) override {
    kernel_.sites_[rank()] = site;
    tester_ = unknown_rank;
  }
  void leave() override { observers().tell(&Observer::left); }

  RequestId post(const Send& send) override;
  RequestId post(const Receive& receive) override;
  RequestId open() final;
  void close(RequestId request) override;
  void finish(std::span<const RequestId> requests, std::span<Outcome> outcomes) final;
  std::size_t wait_any(std::span<const RequestId> requests) final;
  bool test(RequestId request) override;
  std::optional<std::size_t> test_any(std::span<const RequestId> requests) override;
  std::optional<Outcome> test_probe(Envelope envelope) override;
  Outcome probe(Envelope envelope) final;
  std::optional<Outcome> peek(RequestId request) final;
  void cancel(RequestId request) final;
  void release(RequestId request) final;
  bool watch(std::span<const RequestId> requests, Token token) final;
  sim::Time read_clock() override;
  void sleep(sim::Time duration) final;
  void compute(Work work) final { compute(work, 0); }
  void annotate(std::span<const char> note, std::span<const RequestId> requests) final;
  void note_control(int level, std::string_view name) final;
  void note_collective(const CollectivePart& part, std::string_view name) final;
  void charge(Handling handling) override;
  ContextId new_context() final;
  GroupId share_group(std::span<const Rank> members, std::int32_t readers) final;
  std::int32_t group_size(GroupId group) final;
  void read_group(GroupId group, std::span<Rank> members) final;
  void drop_group(GroupId group) final;

  // Sleeps until another rank rouses it, such as the one that gives up a lock on a file.
  void stand_by();
  void rouse(Rank sleeper) { kernel_.agenda_.wake_after(sleeper, owed()); }

  // For a computation that begins before its length is known. The rank sets out, and in a later
  // turn is charged for it, less the time that has been `served` since. It comes back with that
  // charge, or else with the last of these.
  void set_out();
  void compute(Work work, sim::Time served);
  void come_back();

  // Hands out a turn again, which has come at the wrong time.
  void repeat(Turn turn) { kernel_.agenda_.make_ready(turn); }

  // Gives the waiter a turn at that instant, which observers take for no wait of its rank.
  void set_alarm(Rank waiter, sim::Time time) {
    kernel_.agenda_.wake_after(waiter, time - kernel_.now());
  }

 protected:
  // What the rank has done since its last query. It holds for the next one alone.
  void set_loop(Loop loop) { loop_ = loop; }
  Address last_call() const { return kernel_.sites_[rank()].return_address; }

  // The call that was entered last begins: the computation before it has been charged.
  void begin_call() {
    if (!observers().empty()) tell_call();
  }

  // Returns when this rank's next turn has begun.
  virtual void suspend() = 0;

  // Hands the running rank a token that it was watching for.
  virtual void hand_over(Token token) { ProgressTask::from(token).resume(); }

  // The halves of a poll and of a blocking probe, for ranks that cannot be suspended in a call. The
  // rank's next turn comes between them, and after each look that finds nothing.
  void begin_poll(Poll kind);
  void end_poll(Poll kind, bool found) { end_poll(PollTarget{kind}, found); }
  void begin_probe(Envelope envelope);
  std::optional<Outcome> look_again(Envelope envelope);

  // The halves of `finish`: what comes before the wait, and what comes once all are complete.
  void begin_wait();
  void collect(std::span<const RequestId> requests, std::span<Outcome> outcomes);

  // It costs no time.
  bool has_message(Envelope envelope) {
    return kernel_.messages_.probe(rank(), envelope).has_value();
  }

  const Observers& observers() const { return kernel_.requests_.observers(); }

 private:
  void tell_call();
  void end_poll(const PollTarget& target, bool found);
  void park();
  void park_in_loop();
  void leave_mpi();
  void read_connections();
  void begin_query(sim::Time cost, bool reads_clock);
  bool skips_spins() const { return kernel_.protocol_.skips_spins; }

  // How long the rank is still busy with its messages. Whatever takes it time comes after that.
  sim::Time owed() const { return kernel_.clock_of(rank()) - kernel_.now(); }

  std::optional<std::size_t> first_complete(std::span<const RequestId> requests) const;
  auto poll(const PollTarget& target, auto look);

  Kernel& kernel_;
  Turn turn_;
  Rank waiter_ = 0;
  Loop loop_ = Loop::working;
  Rank tester_ = unknown_rank;  // has paid for a test in the call that it is in
};

}  // namespace tutti::kernel
