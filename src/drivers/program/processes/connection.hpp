#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "host/processes/line.hpp"
#include "drivers/program/processes/protocol.hpp"
#include "drivers/program/processes/rest.hpp"
#include "sim/time.hpp"
#include "support/slab.hpp"

namespace tutti::drivers {

// A rank's side of the protocol. It gathers calls, and carries out orders while it waits for an
// answer. One thread uses it at a time.
class Connection {
 public:
  // `first` has the orders of the first turn. `add_news` may add calls at the end of each turn.
  Connection(host::Line& line, host::Packet first, std::function<void()> add_news);

  host::Packet& calls() { return calls_; }

  // Both send the calls and wait for an answer, which is for the seat that they give. Others run
  // only if the rank rests.
  Seat hand_over();
  Seat rest(const Rest& how);

  // What is left of the last answer.
  host::Packet& results() { return orders_; }

  // At the last answer. Any thread may ask.
  sim::Time now() const { return now_; }

  // The calling thread is doing a chore, or is in a signal handler, and so cannot wait.
  static bool is_in_use() { return in_use_; }

  // The rank's requests, each with its outcome once that is known here.
  kernel::RequestId new_request(bool complete);
  std::optional<kernel::Outcome>& outcome(kernel::RequestId request);
  void forget(kernel::RequestId request);

 private:
  void end_turn();
  void copy(const RegionPart& part, auto work);
  std::optional<Seat> obey();

  static inline thread_local bool in_use_ = false;

  host::Line& line_;
  std::function<void()> add_news_;
  host::Packet calls_;
  host::Packet orders_;
  Slab<std::optional<kernel::Outcome>> outcomes_;
  std::atomic<sim::Time> now_ = 0;
  host::Spinner for_answers_;
  host::Spinner for_turns_;
  bool resting_ = false;
  Rest rest_;
};

}  // namespace tutti::drivers
