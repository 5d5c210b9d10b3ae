#pragma once

#include "coll/chooser.hpp"
#include "scenario/scenario.hpp"
#include "tools/calibrate/measurements.hpp"

namespace tutti::calibrate {

struct Prediction {
  std::optional<double> seconds;  // as in a Sample
  std::uint64_t messages = 0;     // that were simulated
  std::string obstacle;           // why there is no time
};

// Sends the same messages as the benchmark did, but gives up after so many. Throws InputError.
Prediction play(const Experiment& experiment, const Sample& sample, scenario::Scenario scenario,
                coll::Chooser& chooser, std::uint64_t most_messages);

}  // namespace tutti::calibrate
