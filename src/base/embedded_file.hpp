#pragma once

#include <span>
#include <string_view>

namespace tutti {

// A text file that the build has compiled in, with CMake's tutti_embed().
struct EmbeddedFile {
  std::string_view name;  // without its folder and extension
  std::string_view text;
};

// Null if there is none of that name.
inline const EmbeddedFile* find_file(std::span<const EmbeddedFile> files, std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return &file;
  }
  return nullptr;
}

}  // namespace tutti
