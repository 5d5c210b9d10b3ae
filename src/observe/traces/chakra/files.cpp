#include "observe/traces/chakra/files.hpp"

#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "observe/traces/chakra/chakra.hpp"
#include "observe/traces/replayable/format.hpp"

namespace tutti::chakra {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> extensions{".et", ".et.gz", ".json"};

struct NameParts {
  std::string before;
  std::optional<std::uint64_t> rank;
  std::string_view extension;
};

std::optional<NameParts> parts_of(std::string_view name) {
  for (const std::string_view extension : extensions) {
    if (!name.ends_with(extension)) continue;
    name.remove_suffix(extension.size());
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    return NameParts{std::string(name.substr(0, digits)), parse_whole_number(name.substr(digits)),
                     extension};
  }
  return std::nullopt;
}

// The path itself, unless it is only the common name.
std::string some_file_of(const std::string& path) {
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored)) return path;
  for (const std::string_view extension : extensions) {
    std::string first = fmt::format("{}.0{}", path, extension);
    if (fs::exists(first, ignored)) return first;
  }
  return path;
}

// One of those may have any name.
bool is_tuttis(const std::string& path) {
  std::error_code ignored;
  std::string start(trace::format_name.size(), '\0');
  if (fs::is_regular_file(path, ignored)) std::ifstream(path).read(start.data(), std::ssize(start));
  return start == trace::format_name;
}

}  // namespace

bool names_a_trace(const std::string& path) {
  const std::string file = some_file_of(path);
  return parts_of(file) && !is_tuttis(file);
}

std::vector<std::string> files_of(const std::string& path) {
  const fs::path given = some_file_of(path);
  const std::optional<NameParts> own = parts_of(given.filename().string());
  std::error_code ignored;
  if (!own || !own->rank || !fs::exists(given, ignored)) return {given};

  std::map<std::uint64_t, std::string> by_rank;
  for (const auto& entry : fs::directory_iterator(given.parent_path() / ".", ignored)) {
    const fs::path name = entry.path().filename();
    const std::optional<NameParts> other = parts_of(name.string());
    if (other && other->rank && other->before == own->before && other->extension == own->extension)
      by_rank.emplace(*other->rank, given.parent_path() / name);
  }
  // The numbers in resnet18.et and resnet50.et are no ranks.
  if (by_rank.size() < 2 || (!own->before.ends_with('.') && !by_rank.contains(0))) return {given};

  std::vector<std::string> files;
  for (const auto& [rank, file] : by_rank) {
    if (rank != files.size()) {
      throw InputError("the trace has {}, but no file for rank {}", quote(file), files.size());
    }
    files.push_back(file);
  }
  return files;
}

}  // namespace tutti::chakra
