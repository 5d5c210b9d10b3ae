#pragma once

#include "tools/calibrate/fit/knobs.hpp"
#include "tools/calibrate/rehearsal.hpp"

namespace tutti::calibrate {

// How much the measurements say about a knob.
enum class Evidence : std::uint8_t {
  none,    // no time depends on it
  weak,    // other figures could do the same
  strong,  // they fix it
};

struct FittedFigure {
  Knob knob;
  double value;
  Evidence evidence;
  std::optional<double> uncertainty;  // a factor, of one standard deviation
};

// Predicted over measured.
struct FittedCase {
  Case measured;
  double ratio_before;
  double ratio;
};

struct Fit {
  Changes changes;
  std::vector<FittedFigure> figures;
  std::string selector;  // if the measurements chose among several
  std::vector<FittedCase> cases;
  double held_out_error = 0;  // the median for measurements that a fit has not seen, as a fraction
  std::string notes;          // on cases that were left out
};

// The measurements must outlive the result. Throws InputError.
Fit fit(const Skeleton& skeleton, const Measurements& measurements);

// max(ratio, 1 / ratio) - 1
double error_of(double ratio);
double median_of(std::vector<double> values);

}  // namespace tutti::calibrate
