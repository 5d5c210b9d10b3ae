#include "os/control_group.hpp"

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace tutti::os {
namespace {

using Path = std::filesystem::path;
using Limits = std::vector<std::uint64_t>;

bool lists_memory(std::string_view controllers) {
  return std::ranges::count(split(controllers, ','), "memory") > 0;
}

// Each line is "ID:CONTROLLERS:PATH". That of version 2 names no controllers.
std::optional<Path> group_of(const Path& process, int version) {
  std::ifstream lines(process / "cgroup");
  for (std::string id, controllers, path; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, path);) {
    if (version == 1 ? lists_memory(controllers) : controllers.empty()) return path;
  }
  return std::nullopt;
}

// In mountinfo, a blank or a backslash is written like \040.
Path unescaped(std::string_view field) {
  std::string path(field);
  for (std::size_t at = 0; (at = path.find('\\', at)) != std::string::npos; ++at)
    path.replace(at, 4, 1, static_cast<char>(std::stoi(path.substr(at + 1, 3), nullptr, 8)));
  return path;
}

// The kernel has already taken the groups above into account, even those that are out of sight.
void add_limit_of_version_1(const Path& group, Limits& limits) {
  std::ifstream statistics(group / "memory.stat");
  std::string key;
  for (std::uint64_t value = 0; statistics >> key >> value;) {
    if (key == "hierarchical_memory_limit") limits.push_back(value);
  }
  if (std::uint64_t own = 0; std::ifstream(group / "memory.limit_in_bytes") >> own)
    limits.push_back(own);
}

// A group without a limit says "max".
void add_limits_of_version_2(Path group, const Path& below, Limits& limits) {
  for (const Path& step : "." / below) {
    group /= step;
    if (std::uint64_t own = 0; std::ifstream(group / "memory.max") >> own) limits.push_back(own);
  }
}

}  // namespace

// A mount is "ID PARENT DEVICE ROOT PLACE OPTIONS... - TYPE SOURCE OPTIONS". In a container, its
// root is often a group far down the hierarchy.
std::optional<std::uint64_t> control_group_limit(const Path& process) {
  Limits limits;
  std::ifstream mounts(process / "mountinfo");
  for (std::string mount; std::getline(mounts, mount);) {
    const std::vector<std::string_view> fields = words(mount);
    if (fields.size() < 10) continue;
    const std::string_view type = fields[fields.size() - 3];
    if (type != "cgroup2" && (type != "cgroup" || !lists_memory(fields.back()))) continue;
    const int version = type == "cgroup" ? 1 : 2;

    const std::optional<Path> group = group_of(process, version);
    const Path below = group ? group->lexically_relative(unescaped(fields[3])) : Path();
    if (below.empty() || *below.begin() == "..") continue;
    if (version == 1)
      add_limit_of_version_1(unescaped(fields[4]) / below, limits);
    else
      add_limits_of_version_2(unescaped(fields[4]), below, limits);
  }
  if (limits.empty()) return std::nullopt;
  return std::ranges::min(limits);
}

}  // namespace tutti::os
