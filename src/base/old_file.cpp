#include "base/old_file.hpp"

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/destination.hpp"

namespace tutti {
namespace {

std::string start_of_file(const std::string& path) {
  std::array<char, 128> block;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return "";
  const ssize_t size = read(descriptor, block.data(), block.size());
  close(descriptor);
  return {block.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

// People look at an earlier summary, page or trace while the next one is being made.
bool is_earlier_output(std::string_view start) {
  constexpr std::array beginnings{"{\n  \"schema\":", "<!DOCTYPE html>",
                                  "{\"displayTimeUnit\":", "# Tutti's Paje", "tutti-"};
  return std::ranges::any_of(beginnings, [&](const char* text) { return start.starts_with(text); });
}

}  // namespace

OldFile::OldFile(std::string path) : path_(std::move(path)), stamp_(stamp_of(path_)) {
  if (!stamp_.empty()) start_ = start_of_file(path_);
  if (start_.empty() || is_earlier_output(start_)) return;
  watch_ = inotify_init1(IN_CLOEXEC);
  inotify_add_watch(watch_, path_.c_str(), IN_OPEN);
}

OldFile::~OldFile() {
  if (watch_ >= 0) close(watch_);
}

const char* OldFile::use() const {
  if (const std::string stamp = stamp_of(path_); !stamp.empty() && stamp != stamp_)
    return is_earlier_output(start_of_file(path_)) ? nullptr : "written";
  int event_bytes = 0;
  return ioctl(watch_, FIONREAD, &event_bytes) == 0 && event_bytes > 0 ? "read" : nullptr;
}

void inherit_access(const std::string& old, const std::string& replacement) {
  struct stat status {};
  if (stat(old.c_str(), &status) != 0) return;
  const char* const path = replacement.c_str();
  const bool has_group =
      chown(path, status.st_uid, status.st_gid) == 0 || chown(path, -1, status.st_gid) == 0;

  constexpr const char* access_list = "system.posix_acl_access";
  std::array<char, 4096> entries;
  const ssize_t size = getxattr(old.c_str(), access_list, entries.data(), entries.size());
  if (size > 0)
    setxattr(path, access_list, entries.data(), size, 0);
  else
    removexattr(path, access_list);

  // Another group gets only what everyone has.
  const mode_t mode = status.st_mode & ACCESSPERMS;
  chmod(path, has_group ? mode : (mode & ~S_IRWXG) | (mode & S_IRWXO) << 3);
}

}  // namespace tutti
