#pragma once

#include <cstdint>
#include <string>

#include "base/code/source_place.hpp"

struct Dwfl;
struct Dwfl_Module;

namespace tutti {

// The symbols and line tables of one executable or library. It reads that file and no other, and
// never asks a server.
class DebugFile {
 public:
  explicit DebugFile(std::string path);
  DebugFile(const DebugFile&) = delete;
  DebugFile& operator=(const DebugFile&) = delete;
  ~DebugFile();

  // Gives only the module and offset if the file, or libdw, cannot be read.
  SourcePlace locate(std::uint64_t offset) const;

 private:
  std::string path_;
  Dwfl* session_ = nullptr;
  Dwfl_Module* module_ = nullptr;
};

}  // namespace tutti
