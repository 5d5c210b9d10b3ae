#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/page/replayer.hpp"
#include "report/page/rivals.hpp"

namespace tutti::report {

// An algorithm for all calls of one collective.
struct Advice {
  std::string choice;               // as --algorithm takes it
  std::optional<sim::Time> saving;  // in a replay of the whole run; none if there has been none
};

// At most one for each collective, and the best first. Trials only propose an algorithm: skew,
// overlap and contention decide what it gains, so the run is replayed with it.
std::vector<Advice> advise(Replayer& replayer, std::span<const Rivalry> rivalries);

}  // namespace tutti::report
