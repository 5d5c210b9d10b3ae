#pragma once

#include <string>
#include <string_view>

#include "tools/calibrate/measurements.hpp"

namespace tutti::calibrate {

// A file of measurements, and what the user says of its job.
struct Source {
  std::string path;
  int nodes = 0;           // 0 if not said
  int ranks_per_node = 0;  // likewise
};

// From "2x32": two nodes of 32 ranks each. Throws InputError.
Source source_on(std::string_view shape, std::string path);

// Adds a file of the probe, OSU, IMB, HPCC or NetPIPE, or a table of collectives. Gives a note on
// the lines with figures that it left out, if any. Throws InputError.
std::string read_measurements(const Source& source, Measurements& all);

}  // namespace tutti::calibrate
