#include "study/points/inputs.hpp"

#include <filesystem>

#include "support/files_in_use.hpp"
#include "support/input_error.hpp"

namespace tutti::study {
namespace {

[[noreturn]] void refuse_irregular(const std::string& path) {
  throw InputError("'{}' must be a regular file that can be read, as it is needed again", path);
}

}  // namespace

const std::string& own_program() {
  static const std::string path = std::filesystem::read_symlink("/proc/self/exe");
  return path;
}

std::vector<std::string> files_behind(const runtime::ClusterOptions& options,
                                      const runtime::AlgorithmOptions& algorithms) {
  for (const std::string& name : {options.platform, options.hostfile, algorithms.selector}) {
    std::error_code unknown;
    if (std::filesystem::is_other(name, unknown)) refuse_irregular(name);
  }
  const InputList read;
  runtime::Cluster(options).new_chooser(algorithms);
  std::vector<std::string> files = read.paths();
  files.push_back(own_program());
  files.insert(files.end(), algorithms.plugins.begin(), algorithms.plugins.end());
  return files;
}

std::vector<std::string> files_behind(const runtime::Cluster&,
                                      const runtime::ClusterOptions& options,
                                      const runtime::AlgorithmOptions& algorithms) {
  return files_behind(options, algorithms);
}

std::vector<InputFile> input_files(const std::vector<std::string>& paths) {
  std::vector<InputFile> inputs;
  for (const std::string& path : paths) {
    inputs.push_back(input_file(path));
    if (inputs.back().digest.empty()) refuse_irregular(path);
  }
  return inputs;
}

}  // namespace tutti::study
