#pragma once

#include <span>
#include <string_view>

#include "kernel/polls.hpp"
#include "kernel/port.hpp"

namespace tutti::kernel {

// Is told the events of a run as they happen, and changes nothing.
class Observer {
 public:
  virtual ~Observer() = default;

  // What the rank whose turn it is does at its port. For `waiter`, see LocalPort.
  virtual void began_turn(Turn turn, Rank waiter) = 0;
  virtual void entered(CallSite /*site*/) {}  // once its computation has been charged
  virtual void left() {}
  virtual void posted_send(RequestId id, const Send& send) = 0;
  virtual void posted_receive(RequestId id, const Receive& receive) = 0;
  virtual void opened(RequestId id) = 0;
  virtual void closed(RequestId id) = 0;
  virtual void occupied_gpu(RequestId /*id*/) {}                // with a send that is alone
  virtual void finished(std::span<const RequestId> /*ids*/) {}  // at the end of the wait
  virtual void cancelled(RequestId /*id*/) {}
  virtual void released(RequestId /*id*/) {}
  virtual void polled(const PollTarget& target, bool found) = 0;
  virtual void annotated(std::span<const char> /*note*/, std::span<const RequestId> /*ids*/) {}
  virtual void controlled(int /*level*/, std::string_view /*name*/) {}
  virtual void joined(const CollectivePart& /*part*/, std::string_view /*name*/) {}

  // These last until the waiter's next turn.
  virtual void reads_clock() = 0;
  virtual void computes(const Work& work) = 0;
  virtual void sets_out() {}  // on a computation, whose work comes with a later `computes`
  virtual void sleeps() {}

  // The length of a sleep, or of a skipped loop on the clock, as soon as it is known.
  virtual void slept(sim::Time /*duration*/) {}

  // What happens to messages, in any rank's turn or between turns.
  virtual void announced(RequestId /*send*/) {}  // unmatched, it has reached its receiver
  virtual void matched(RequestId /*send*/, RequestId /*receive*/, bool /*data_left_early*/) {}
  virtual void held_up(RequestId /*id*/, Rank /*rank*/) {}  // until now, when `rank` calls MPI
  virtual void read(RequestId /*id*/) {}  // held up until now, when the running rank waits or polls
  virtual void reached(sim::Time /*time*/) {}  // the time of the next completions
  virtual void completed(RequestId /*id*/, const Turn* /*woken*/) {}  // null if it ends no wait

 private:
  friend class Observers;
  Observer* next_ = nullptr;
};

// A linked list, so that an event with no observers costs one test.
class Observers {
 public:
  bool empty() const { return first_ == nullptr; }

  void add(Observer& observer) {
    observer.next_ = first_;
    first_ = &observer;
  }

  void tell(auto event, const auto&... arguments) const {
    for (Observer* each = first_; each != nullptr; each = each->next_)
      [[unlikely]] (each->*event)(arguments...);
  }

 private:
  Observer* first_ = nullptr;
};

}  // namespace tutti::kernel
