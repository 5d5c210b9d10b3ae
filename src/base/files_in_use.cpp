#include "base/files_in_use.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>

#include "base/destination.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti {
namespace {

// A file's device and inode. One that does not exist yet has its folder's, and its name.
using Identity = std::tuple<dev_t, ino_t, std::string>;

struct Use {
  std::string path;
  std::string role;  // an input's kind, or an output's option
};

struct Uses {
  std::mutex mutex;
  std::map<Identity, Use> inputs;
  std::map<Identity, Use> outputs;
};

// Outputs are written as the process ends, so this is never destroyed.
Uses& uses() {
  static Uses& all = *new Uses;
  return all;
}

thread_local std::vector<std::string>* listed_inputs = nullptr;

// None for a pipe or a device, which any number may share.
std::optional<Identity> identity_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) {
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return std::nullopt;
    return Identity(status.st_dev, status.st_ino, "");
  }
  const std::filesystem::path place = destination_of(path).path;
  if (stat(place.parent_path().c_str(), &status) != 0) return std::nullopt;
  return Identity(status.st_dev, status.st_ino, place.filename());
}

bool is_open_as(int descriptor, const Identity& file) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 && file == Identity(status.st_dev, status.st_ino, "");
}

[[noreturn]] void refuse_output(const std::string& path, std::string_view other_use) {
  throw InputError("cannot write '{}': it is also {}; choose another name", path, other_use);
}

std::string described(const Use& input) {
  return fmt::format("the {} '{}'", input.role, input.path);
}

void note_argument(std::string_view name) {
  std::error_code unknown;
  if (std::filesystem::is_regular_file(name, unknown))
    note_input(std::string(name), "program's argument");
}

}  // namespace

void note_input(const std::string& path, std::string_view kind) {
  if (listed_inputs != nullptr) listed_inputs->push_back(path);
  const std::optional<Identity> file = identity_of(path);
  if (!file) return;
  const std::scoped_lock lock(uses().mutex);
  const Use& input = uses().inputs.try_emplace(*file, Use{path, std::string(kind)}).first->second;
  if (const auto output = uses().outputs.find(*file); output != uses().outputs.end())
    refuse_output(output->second.path, described(input));
}

void note_arguments(const std::vector<std::string>& words) {
  for (const std::string_view word : words) {
    note_argument(word);
    if (word.size() > 2 && word.starts_with('-')) note_argument(word.substr(2));
    if (const std::size_t sign = word.find('='); sign != std::string_view::npos)
      note_argument(word.substr(sign + 1));
    for (const std::string_view part : split_at_any(word, "=,:@"))
      note_argument(part);
  }
}

void note_output(const std::string& path, std::string_view option) {
  const std::optional<Identity> file = path.empty() ? std::nullopt : identity_of(path);
  if (!file) return;
  const std::scoped_lock lock(uses().mutex);
  if (const auto input = uses().inputs.find(*file); input != uses().inputs.end())
    refuse_output(path, described(input->second));
  if (is_open_as(STDIN_FILENO, *file)) refuse_output(path, "standard input");

  // What is written to a descriptor follows what is there.
  if (destination_of(path).descriptor >= 0) return;
  if (is_open_as(STDOUT_FILENO, *file)) refuse_output(path, "standard output");
  if (is_open_as(STDERR_FILENO, *file)) refuse_output(path, "standard error");
  Use& output = uses().outputs.try_emplace(*file, Use{path}).first->second;
  if (output.role.empty()) output.role = option;
  if (!option.empty() && output.role != option)
    throw InputError("{} and {} both name '{}'; choose another name", option, output.role, path);
}

bool is_output(const std::string& path) {
  const std::optional<Identity> file = identity_of(path);
  const std::scoped_lock lock(uses().mutex);
  return file && (uses().outputs.contains(*file) || is_open_as(STDOUT_FILENO, *file) ||
                  is_open_as(STDERR_FILENO, *file));
}

InputList::InputList() : outer_(std::exchange(listed_inputs, &paths_)) {}

InputList::~InputList() {
  listed_inputs = outer_;
}

}  // namespace tutti
