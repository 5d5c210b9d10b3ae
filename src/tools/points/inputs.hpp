#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "tools/points/digest.hpp"

namespace tutti::tools {

// The path of `tutti` itself.
const std::string& own_program();

struct LoadedScenario {
  scenario::Scenario scenario;

  // Those behind a simulation's result, a program apart: Tutti, the plugins, and all that is read
  // to set up the scenario.
  std::vector<std::string> files;
};

// Throws InputError, as the run would.
LoadedScenario load_with_files(const scenario::Options& options);

inline std::vector<std::string> files_behind(const scenario::Options& options) {
  return load_with_files(options).files;
}

// Throws InputError for one that cannot be read again, such as a pipe.
std::vector<InputFile> input_files(const std::vector<std::string>& paths);

}  // namespace tutti::tools
