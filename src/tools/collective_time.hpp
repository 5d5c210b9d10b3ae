#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coll/chooser.hpp"
#include "scenario/scenario.hpp"

namespace tutti::tools {

// Times any number of ranks, a block of this size still fits in 64 bits.
inline constexpr coll::Count largest_trial = 1L << 40;

// One call of a collective on all ranks: see drivers::CollectiveTimer.
struct Trial {
  coll::Collective collective = coll::Collective::barrier;
  std::string algorithm;  // NAME[,KEY=VALUE...]
  coll::Count bytes = 0;
  bool takes_mean = false;  // over the ranks, in place of the slowest one's time
};

struct Timing {
  std::optional<sim::Time> time;  // none if the algorithm cannot take the call
  std::string note;
};

// Whether the plan is not that of the trial's algorithm.
bool cannot_take(coll::Chooser& chooser, const Trial& trial, const coll::Plan& plan);

// The scenario first. If one run of it may only be lucky, copies with other seeds follow.
std::vector<scenario::Scenario> with_seeds(const scenario::Scenario& scenario);

// The mean over those seeds. Throws InputError.
Timing time_collective(const scenario::Scenario& scenario, coll::Chooser& chooser,
                       const Trial& trial);

}  // namespace tutti::tools
