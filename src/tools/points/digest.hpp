#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tutti::tools {

// 32 hexadecimal digits that tell texts apart. They are no defence against a forger.
std::string digest_of(std::string_view bytes);

// A file that an answer depends on.
struct InputFile {
  std::string path;
  std::string digest;  // empty if there is no regular file to read
};

// The file as it is now. Past 256 MiB, its size and times of change stand for its contents.
InputFile input_file(const std::string& path);

// The first that is no longer as it was, or null.
const InputFile* first_changed(std::span<const InputFile> inputs);

// Of a file or a link, and the same on every machine. Empty for a folder, or if nothing is there.
std::string size_and_time_of(const std::string& path);

}  // namespace tutti::tools
