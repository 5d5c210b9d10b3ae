#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "observe/traces/replayable/recorded.hpp"
#include "report/page/rivals.hpp"

namespace tutti::report {

// An algorithm for all calls of one collective.
struct Advice {
  std::string choice;               // as --algorithm takes it
  std::optional<sim::Time> saving;  // in a replay of the whole run; none if there has been none
};

struct FinishedRun {
  const scenario::Scenario& scenario;
  const observe::Profile& profile;
  std::uint64_t messages = 0;
  const trace::Recorded& trace;
};

// At most one for each collective, and the best first. Trials only propose an algorithm: skew,
// overlap and contention decide what it gains, so the run is replayed with it.
std::vector<Advice> advise(const FinishedRun& run, std::span<const Rivalry> rivalries);

}  // namespace tutti::report
