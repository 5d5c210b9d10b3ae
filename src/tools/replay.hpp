#pragma once

#include <string>

#include "scenario/option_table.hpp"

namespace tutti::tools {

// Replays a trace, reports as a run does, and gives the exit status. With no number of ranks in the
// options, the trace's own is taken. Throws InputError.
int replay(const std::string& path, scenario::Options options);

// Checks a trace of any format. `expected` is the number that the user has given, or 0.
int ranks_of_trace(const std::string& path, int expected);

}  // namespace tutti::tools
