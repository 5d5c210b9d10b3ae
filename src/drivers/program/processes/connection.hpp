#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <optional>

#include "base/slab.hpp"
#include "base/time.hpp"
#include "drivers/program/processes/protocol.hpp"
#include "drivers/program/processes/rest.hpp"
#include "os/processes/line.hpp"

namespace tutti::drivers {

// A rank's side of the protocol. It gathers calls, and carries out orders while it waits for an
// answer. One thread uses it at a time.
class Connection {
 public:
  // `first` has the orders of the first turn. `add_news` may add calls at the end of each turn.
  Connection(os::Line& line, os::Packet first, std::function<void()> add_news);

  os::Packet& calls() { return calls_; }

  // Both send the calls and wait for an answer, which is for the seat that they give. Others run
  // only if the rank rests.
  Seat hand_over();
  Seat rest(const Rest& how);

  // Ends the turn, and lets the rank compute meanwhile. The second waits for its next turn, and
  // does nothing unless it is out. Calls may be added in between.
  void set_out(double seconds, double streaming);
  void come_home();
  bool is_out() const { return is_out_; }

  // What is left of the last answer.
  os::Packet& results() { return orders_; }

  // At the last answer. Any thread may ask.
  sim::Time now() const { return now_; }

  // The same, unless a progress task has had a turn since.
  sim::Time time_of_turn() const { return std::max<sim::Time>(now_, latest_task_); }

  // The calling thread is doing a progress task, or is in a signal handler, and so cannot wait.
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

  os::Line& line_;
  std::function<void()> add_news_;
  os::Packet calls_;
  os::Packet orders_;
  Slab<std::optional<kernel::Outcome>> outcomes_;
  std::atomic<sim::Time> now_ = 0;
  sim::Time latest_task_ = 0;
  os::Spinner for_answers_;
  os::Spinner for_turns_;
  bool resting_ = false;
  bool is_out_ = false;
  Rest rest_;
};

}  // namespace tutti::drivers
