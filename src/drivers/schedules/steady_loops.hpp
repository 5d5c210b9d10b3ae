#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "drivers/schedules/pace.hpp"
#include "exec/executor.hpp"
#include "kernel/local_port.hpp"

namespace tutti::drivers {

// Leaves out rounds of the schedules' loops, once all that goes on is loops at a steady pace. The
// run then goes on as if those rounds had been made, but its clock lacks their time.
class SteadyLoops final : public exec::RoundSkipper {
 public:
  SteadyLoops(const kernel::Kernel& kernel, const kernel::LocalPort& port,
              std::span<const machine::HostId> hosts, double tolerance);

  // If only so many of the ranks run.
  void keep_only(int ranks) { running_ranks_ = ranks; }

  void note_turn(kernel::Rank rank) {
    if (loops_of_rank_[rank] == 0) last_outside_ = kernel_.now();
  }
  void note_round(coll::Repetition& repetition, int lane) override;

  sim::Time skipped_time() const { return skipped_time_; }
  std::uint64_t skipped_messages() const { return skipped_messages_; }

 private:
  // The number of peers, the first and the last of them, and the lane.
  using Ring = std::tuple<int, int, int, int>;

  struct Loop {
    Pace pace;
    int peers;
    int rounds;
    int next_look = 0;  // after so many rounds
  };

  int join(const coll::Repetition& repetition, int lane);
  void try_to_skip();

  const kernel::Kernel& kernel_;
  const kernel::LocalPort& port_;
  double tolerance_;
  int fullest_node_ = 0;  // its ranks
  int running_ranks_ = kernel_.ranks();
  std::vector<Loop> loops_;
  std::vector<int> running_;
  std::map<Ring, std::vector<int>> loops_of_ring_;
  std::map<std::pair<kernel::Rank, Ring>, std::size_t> joined_;  // how many of those
  std::vector<int> loops_of_rank_;                               // that it is in
  sim::Time last_outside_ = 0;
  sim::Time skipped_time_ = 0;
  std::uint64_t skipped_messages_ = 0;
};

}  // namespace tutti::drivers
