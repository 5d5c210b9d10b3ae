#pragma once

#include <string>
#include <vector>

#include "tools/calibrate/read/read.hpp"

// Fits a platform to measurements of a real cluster: see docs/calibrating.md.
namespace tutti::calibrate {

// A C program that measures a real cluster.
std::string probe_source();

struct Inputs {
  std::vector<Source> sources;
  std::string skeleton;          // a platform file or a preset
  std::vector<std::string> set;  // changes to it, which the fit leaves as they are
};

struct Outcome {
  std::string platform;  // a whole TOML file
  std::string report;
  std::string notes;  // lines on what was left out
};

// Both throw InputError.
Outcome fit_platform(const Inputs& inputs);

// Fits nothing. The report is CSV, with what the platform predicts for each measurement.
Outcome check_platform(const Inputs& inputs);

}  // namespace tutti::calibrate
