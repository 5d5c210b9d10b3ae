#pragma once

#include <cstdint>
#include <optional>

#include "observe/profile/profile.hpp"
#include "observe/traces/replayable/recorded.hpp"
#include "scenario/scenario.hpp"

namespace tutti::report {

struct FinishedRun {
  const scenario::Scenario& scenario;
  const observe::Profile& profile;
  std::uint64_t messages = 0;
  const trace::Recorded& trace;
};

// Plays a run's trace again, to see what a change would have gained.
class Replayer {
 public:
  explicit Replayer(const FinishedRun& run);

  const FinishedRun& run() const { return run_; }

  // Of one replay; 0 without a trace. It is counted in messages, so that a page is the same on any
  // machine.
  std::uint64_t work() const { return work_; }

  // Gives the limit if it goes past that, and nothing if it is stuck or takes far more work.
  std::optional<sim::Time> time_in(const scenario::Scenario& changed, sim::Time limit) const;

  // A trace may lack a few costs, so a replay is compared with this one, which changes nothing.
  std::optional<sim::Time> plain_time();

 private:
  FinishedRun run_;
  std::uint64_t work_ = 0;
  bool has_played_plain_ = false;
  std::optional<sim::Time> plain_;
};

}  // namespace tutti::report
