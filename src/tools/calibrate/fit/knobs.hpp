#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/calibrate/skeleton.hpp"

namespace tutti::calibrate {

// A figure that the fit may change.
struct Knob {
  std::string name;
  double usual = 0;  // the skeleton's; 0 for an effect that is switched off
  double least = 0;
  double most = 0;
  double spread = 0;  // see model::Parameter

  // Times jump as it changes, so it has no slope. It takes powers of two.
  bool has_steps = false;

  std::function<std::string(double value)> text;
  std::function<void(double value, Changes& changes)> write;
};

// The parameters of the model that have a spread, the bandwidth of each kind of link, and a factor
// on the links' latencies; but none that the user has set. Throws InputError.
std::vector<Knob> knobs_of(const Skeleton& skeleton, const Measurements& measurements);

// Values for all that a calibration can change.
struct Guess {
  std::vector<double> values;  // by knob
  std::string selector;        // empty for the skeleton's
};

Changes changes_of(const std::vector<Knob>& knobs, const Guess& guess);

}  // namespace tutti::calibrate
