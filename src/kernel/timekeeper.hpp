#pragma once

#include <string_view>

#include "kernel/agenda.hpp"
#include "kernel/polls.hpp"
#include "kernel/port.hpp"
#include "kernel/requests.hpp"

namespace tutti::kernel {

// Is told what takes the ranks' time, and changes nothing. Unlike a Witness, it also learns what
// happens between their turns.
class Timekeeper {
 public:
  virtual ~Timekeeper() = default;

  // The rest of this group is of the rank whose turn it is. For `waiter`, see LocalPort.
  virtual void began_turn(Turn turn, Rank waiter) = 0;
  virtual void entered(CallSite site) = 0;  // once its computation has been charged
  virtual void left() = 0;
  virtual void computes() = 0;  // until the waiter's next turn
  virtual void sleeps() = 0;    // likewise
  virtual void polled(Poll kind, bool found) = 0;
  virtual void controlled(int level, std::string_view name) = 0;
  virtual void joined(const CollectivePart& part, std::string_view name) = 0;
  virtual void opened(RequestId id) = 0;
  virtual void closed(RequestId id) = 0;
  virtual void posted(RequestId id, const Request& request, bool control) = 0;

  // A send that no receive has met yet has reached its receiver, where probes now see it.
  virtual void announced(RequestId /*send*/, const Request& /*request*/) {}

  // `left_early`: the data did not wait for the receive.
  virtual void matched(RequestId send, RequestId receive, bool left_early) = 0;

  // The request's message has stood still until now, when `rank` is back in MPI.
  virtual void held_up(RequestId id, Rank rank) = 0;

  // What completes next does so at this time, which the kernel's clock has yet to show.
  virtual void reached(sim::Time time) = 0;

  // `woken` is the turn that was waiting for just this, or null.
  virtual void completed(RequestId id, const Request& request, const Turn* woken) = 0;
};

}  // namespace tutti::kernel
