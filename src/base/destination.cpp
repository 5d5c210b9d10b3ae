#include "base/destination.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/text.hpp"

namespace tutti {

Destination destination_of(const std::string& path) {
  namespace fs = std::filesystem;
  constexpr int most_links = 40;  // as in Linux
  std::error_code unknown;
  fs::path place = fs::absolute(path, unknown);
  for (int links = 0; links < most_links; ++links) {
    const fs::path folder = fs::canonical(place.parent_path(), unknown);
    if (unknown) break;
    place = folder / place.filename();
    const auto number = parse_whole_number(place.filename().string());
    if (number && folder == fs::canonical("/proc/self/fd", unknown))
      return {place, static_cast<int>(*number)};

    // Another process's pipe has a link that leads nowhere.
    if (fs::is_other(place, unknown) || !fs::is_symlink(place, unknown)) break;
    place = folder / fs::read_symlink(place, unknown);
  }
  return {place};
}

std::string stamp_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return fmt::format("{} {} {} {}.{} {}.{}", status.st_dev, status.st_ino, status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

}  // namespace tutti
