#pragma once

#include <string>

namespace tutti {

// Where a path leads, even if no file is there yet.
struct Destination {
  std::string path;     // absolute, with its symbolic links followed
  int descriptor = -1;  // of this process, for a name such as /dev/stdout or /dev/fd/3
};

Destination destination_of(const std::string& path);

// Differs once the file has been written or replaced. Empty if there is no regular file.
std::string stamp_of(const std::string& path);

}  // namespace tutti
