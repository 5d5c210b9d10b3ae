#pragma once

#include <string>

namespace tutti {

// What an output is going to replace. A simulated program may turn out to read or write it.
class OldFile {
 public:
  // The file need not exist.
  explicit OldFile(std::string path);
  OldFile(const OldFile&) = delete;
  OldFile& operator=(const OldFile&) = delete;
  ~OldFile();

  bool is_program() const { return start_.starts_with("\177ELF"); }

  // "read" or "written" if that has happened to it since, and otherwise null.
  const char* use() const;

 private:
  std::string path_;
  std::string stamp_;
  std::string start_;
  int watch_ = -1;
};

// Gives the owner, group and permissions of `old`, if it exists, to the file that will replace it.
void inherit_access(const std::string& old, const std::string& replacement);

}  // namespace tutti
