#pragma once

#include <string>
#include <vector>

#include "scenario/option_table.hpp"
#include "tools/overlay/overlay.hpp"

namespace tutti::cli {

// Runs the command several times, each with the next seed, and prints the spread of the times. Each
// run finds the files and the standard input that the first has found. Gives the status, which is
// that of the first run to fail. Throws InputError.
int repeat(int runs, const scenario::Options& options, const std::vector<std::string>& command);

// The same, but what the runs write stays in the overlay.
int repeat_under(const overlay::Overlay& overlay, int runs, const scenario::Options& options,
                 const std::vector<std::string>& command);

}  // namespace tutti::cli
