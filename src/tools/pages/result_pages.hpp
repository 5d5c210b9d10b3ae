#pragma once

// The HTML pages of --report.

#include <string>

#include "tools/bench.hpp"
#include "tools/sweep/outcome.hpp"
#include "tools/tune/outcome.hpp"

namespace tutti::tools {

std::string to_page(const Comparison& comparison);
std::string to_page(const SweepOutcome& outcome);
std::string to_page(const tune::Tuning& tuning);

}  // namespace tutti::tools
