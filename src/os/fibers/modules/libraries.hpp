#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "os/elf_file.hpp"

namespace tutti::os {

// Tutti's own, and those of the system that Tutti makes private one piece at a time.
bool is_shared_library(std::string_view name);

// Those of them whose code a rank may run while it is away, since their own imports get gates.
bool is_gated_library(std::string_view name);

// Any other is one of the program's own: each rank needs its own version of all its variables.
struct OwnLibrary {
  std::string name;
  std::string path;  // empty if there is no such library
};

// Those that a program needs, directly or not. The loader is asked, in a process of its own.
std::vector<OwnLibrary> own_libraries(const std::string& path, const ElfFile& program);

}  // namespace tutti::os
