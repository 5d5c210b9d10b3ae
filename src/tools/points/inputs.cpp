#include "tools/points/inputs.hpp"

#include <filesystem>

#include "base/files_in_use.hpp"
#include "base/input_error.hpp"
#include "frontends/loader/load.hpp"

namespace tutti::tools {
namespace {

[[noreturn]] void refuse_irregular(const std::string& path) {
  throw InputError("'{}' must be a regular file that can be read, as it is needed again", path);
}

}  // namespace

const std::string& own_program() {
  static const std::string path = std::filesystem::read_symlink("/proc/self/exe");
  return path;
}

LoadedScenario load_with_files(const scenario::Options& options) {
  for (const std::string& name : {options.platform, options.hostfile, options.selector}) {
    std::error_code unknown;
    if (std::filesystem::is_other(name, unknown)) refuse_irregular(name);
  }
  const InputList read;
  scenario::Scenario scenario = loader::load(options);
  scenario.new_chooser();
  std::vector<std::string> files = read.paths();
  files.push_back(own_program());
  files.insert(files.end(), options.plugins.begin(), options.plugins.end());
  return {std::move(scenario), std::move(files)};
}

std::vector<InputFile> input_files(const std::vector<std::string>& paths) {
  std::vector<InputFile> inputs;
  for (const std::string& path : paths) {
    inputs.push_back(input_file(path));
    if (inputs.back().digest.empty()) refuse_irregular(path);
  }
  return inputs;
}

}  // namespace tutti::tools
