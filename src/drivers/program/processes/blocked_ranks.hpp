#pragma once

#include <map>
#include <vector>

#include "drivers/program/processes/rest.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::drivers {

// The ranks that have threads blocked outside MPI, where the kernel does not see what wakes them.
// So simulated time stops now and then, and each is asked whether it can go on: soon after any rank
// has run, and at its deadline. While one waits for the real world, simulated time goes no faster
// than real time.
class BlockedRanks {
 public:
  void note_rest(kernel::Rank rank, const Rest& rest, sim::Time now);
  void forget(kernel::Rank rank) { rests_.erase(rank); }

  // Some rank has run, and may have woken another.
  void note_activity() { has_activity_ = true; }

  bool empty() const { return rests_.empty(); }
  bool await_world() const;
  sim::Time first_deadline() const;
  std::vector<kernel::Rank> ranks() const;

  // How far simulated time may go.
  sim::Time next_look(sim::Time now);

  // The real seconds to wait before the look, and the ranks to ask in it.
  double lead_over_real_time(sim::Time now) const;
  std::vector<kernel::Rank> begin_look(sim::Time now);

  // Whether any rank has run since the last look began.
  bool has_activity() const { return has_activity_; }

 private:
  bool has(Outside outside) const;

  std::map<kernel::Rank, Rest> rests_;
  bool has_activity_ = false;
  sim::Time look_after_activity_ = sim::never;
  sim::Time last_change_ = 0;  // when a thread was last seen to have run
  sim::Time looked_ = 0;
  double looked_really_ = 0;
};

}  // namespace tutti::drivers
