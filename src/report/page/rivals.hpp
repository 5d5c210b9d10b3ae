#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "coll/chooser.hpp"
#include "observe/profile/profile.hpp"
#include "scenario/scenario.hpp"

namespace tutti::report {

// The algorithm that ran against the others: each on the same hosts, with the network to itself.
struct Rivalry {
  std::optional<sim::Time> as_run;  // of one call; none if nothing was timed
  std::string best;                 // empty unless one is faster
  sim::Time best_time = 0;
  int rivals = 0;
  int unjudged = 0;  // of those, for want of budget

  // The part of the run's time that each would gain if these calls were as in the trial.
  std::map<std::string, double> gains;
};

// One for each of the profile's collectives. The work is bounded by a share of the run's
// `messages`, and goes to the longest collectives first.
std::vector<Rivalry> time_rivals(const scenario::Scenario& scenario, coll::Chooser& chooser,
                                 const observe::Profile& profile, std::uint64_t messages);

}  // namespace tutti::report
