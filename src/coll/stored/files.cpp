#include "coll/stored/files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <mutex>

#include "base/destination.hpp"
#include "base/files_in_use.hpp"
#include "base/text.hpp"
#include "coll/stored/formats/formats.hpp"
#include "coll/stored/stored_algorithm.hpp"

namespace tutti::coll::stored {
namespace {

constexpr std::string_view file_kind = "schedule file";

bool has_ending(std::string_view path, std::string_view ending) {
  return path.size() >= ending.size() &&
         same_but_for_case(path.substr(path.size() - ending.size()), ending);
}

StoredSchedule parse_file(const std::string& path) {
  const std::string bytes = read_file(path, file_kind);
  const std::string_view text = without_byte_order_mark(bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw InputError("{}: it is in UTF-16; save it as UTF-8", path);
  if (has_ending(path, ".xml")) return read_msccl(path, text);
  return has_ending(path, ".goal") ? read_goal(path, text) : read_native(path, text);
}

}  // namespace

std::string name_from(std::string_view text) {
  std::string name;
  for (const unsigned char letter : text) {
    const bool is_plain = letter < 128 && std::isalnum(letter) != 0;
    name += is_plain ? static_cast<char>(std::tolower(letter)) : '_';
  }
  return name;
}

std::string name_of_file(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return name_from(path.substr(0, path.rfind('.')));
}

bool is_schedule_file(const std::string& path) {
  if (has_ending(path, ".schedule") || has_ending(path, ".xml") || has_ending(path, ".goal"))
    return true;
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  std::array<char, 64> start{};
  if (std::FILE* file = std::fopen(path.c_str(), "rbe")) {
    start[std::fread(start.data(), 1, start.size() - 1, file)] = '\0';
    std::fclose(file);
  }
  return trim(without_byte_order_mark(start.data())).starts_with(native_mark);
}

std::shared_ptr<const StoredSchedule> read_schedule(const std::string& path) {
  // Each of a study's workers makes a library of its own, and some make many.
  static std::mutex mutex;
  static std::map<std::string, std::pair<std::string, std::shared_ptr<const StoredSchedule>>> known;
  const std::lock_guard lock(mutex);
  note_input(path, file_kind);
  auto& [stamp, schedule] = known[path];
  if (const std::string now = stamp_of(path); !schedule || stamp != now) {
    schedule = std::make_shared<const StoredSchedule>(parse_file(path));
    stamp = now;
  }
  return schedule;
}

void add_schedules(const std::vector<std::string>& paths, Registry& registry) {
  std::map<std::pair<Collective, std::string>, StoredAlgorithm::Schedules> algorithms;
  for (const std::string& path : paths) {
    const std::shared_ptr<const StoredSchedule> schedule = read_schedule(path);
    algorithms[{schedule->collective, schedule->name}].push_back(schedule);
  }
  for (const auto& [name, schedules] : algorithms) {
    try {
      registry.add(StoredAlgorithm::entry_for(schedules));
    } catch (const InputError& error) {
      throw schedules.front()->error_at(0, error.what());
    }
  }
}

Written write_schedule(const StoredSchedule& schedule, const std::string& path) {
  Written written = has_ending(path, ".xml")    ? write_msccl(schedule)
                    : has_ending(path, ".goal") ? Written{write_goal(schedule)}
                                                : Written{write_native(schedule)};
  if (written.text.size() > max_file_bytes) {
    throw InputError("{}: it would be too large to read, as a {} may have at most {} MiB", path,
                     file_kind, max_file_bytes >> 20);
  }
  return written;
}

}  // namespace tutti::coll::stored
