#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "tools/points/digest.hpp"

namespace tutti::tools {

// The path of `tutti` itself.
const std::string& own_program();

// The files behind a simulation's result, a program apart: Tutti, the plugins, and all that is read
// to set up the scenario. Throws InputError, as the run would.
std::vector<std::string> files_behind(const scenario::Options& options);

// Throws InputError for one that cannot be read again, such as a pipe.
std::vector<InputFile> input_files(const std::vector<std::string>& paths);

}  // namespace tutti::tools
