#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tutti::tools {

// A C program that measures a real cluster.
std::string_view probe_source();

struct Calibration {
  std::string platform;  // a whole TOML file
  std::string report;    // what was fitted, and how well
  std::string notes;     // lines on what was left out of the files
};

// `skeleton` is a platform file or a preset. Throws InputError.
Calibration calibrate(const std::vector<std::string>& measurement_files,
                      const std::string& skeleton);

}  // namespace tutti::tools
