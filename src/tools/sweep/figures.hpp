#pragma once

// What a sweep takes from the JSON summary of a point that has finished.

#include <string>
#include <vector>

#include "tools/sweep/outcome.hpp"

namespace tutti::tools {

double simulated_seconds(const std::string& summary);

// The longest time from a rank's first reading of the clock to its last.
double timed_seconds(const std::string& summary);

// With a region's name, the time and its split are that region's, and the run fails without it.
// Gives the summary's notes.
std::vector<std::string> enter_figures(const std::string& summary, const std::string& region,
                                       SweepOutcome::Run& run);

// Fills in the speed-ups, efficiencies and gains.
void compare_runs(SweepOutcome& outcome);

}  // namespace tutti::tools
