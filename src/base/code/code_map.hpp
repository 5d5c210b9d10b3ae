#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/code/debug_file.hpp"
#include "base/code/source_place.hpp"

namespace tutti {

// Finds the source of return addresses. It reads nothing until it is asked.
//
// An address is one of this process, or else an offset in a file that has been added, plus that
// file's base. Ranks that are processes use the second form, which is the same for all of them.
class CodeMap {
 public:
  // Gives its base, which is above every real address.
  std::uint64_t add_file(const std::string& path);

  // The same in every run, wherever its file is loaded; 0 if it lies in none.
  static std::uint64_t offset_in_file(std::uint64_t address);

  // The call that returns there. The place lasts as long as the map.
  const SourcePlace& locate(std::uint64_t return_address);

 private:
  SourcePlace look_up(std::uint64_t address);
  const DebugFile& open(const std::string& path);

  std::vector<std::string> added_;
  std::map<std::string, DebugFile> files_;
  std::map<std::uint64_t, SourcePlace> places_;
};

}  // namespace tutti
