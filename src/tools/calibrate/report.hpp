#pragma once

#include "tools/calibrate/fit/fit.hpp"

namespace tutti::calibrate {

// Which figures the measurements fixed, which they could not, and the errors that remain.
std::string report_of(const Fit& fit, const Changes& measured);

// A row for each case, beside its prediction.
std::string to_csv(const std::vector<Case>& cases, const std::vector<Prediction>& predictions);

}  // namespace tutti::calibrate
