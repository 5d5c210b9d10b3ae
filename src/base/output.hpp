#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace tutti {

// False if it fails, with the cause in errno.
bool write_all(int descriptor, std::string_view text);

// Straight to the descriptor, whatever a program has done to `stderr`.
void write_error(std::string_view text);

// To standard output. Throws InputError if it cannot be written.
void write_output(std::string_view text);

// Writes a file whole or not at all, with the permissions of the one that it replaces. For Tutti's
// own records; a file that the user has named is an OutputFile. Throws InputError.
void replace_file(const std::string& path, std::string_view content);

class OldFile;

// A file that is written whole or not at all, and never in place of a file that is in use; see
// files_in_use.hpp. Both steps throw InputError.
class OutputFile {
 public:
  // Checks now that it can be written, so that no work is lost to a wrong path.
  explicit OutputFile(const std::string& path);

  void write(std::string_view content) const;

  // Where there should be room for a draft of it.
  std::string draft_folder() const;

 private:
  std::string name_;  // as the user gave it
  std::string path_;  // the same wherever the working directory goes
  int descriptor_;    // if the name is that of an open file

  // Null for a stream, which cannot be replaced.
  std::shared_ptr<const OldFile> old_;
};

}  // namespace tutti
