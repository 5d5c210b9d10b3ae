#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/elf_file.hpp"
#include "os/fibers/modules/libraries.hpp"

namespace tutti::os {

// Why ranks with this module cannot even start in one process: "defines its own malloc; ...".
std::optional<std::string> fault_of(const ElfFile& module);

// The same for a whole program, as a clause: "it needs libfoo.so, which ...".
std::optional<std::string> obstacle_to_fibers(const ElfFile& program,
                                              const std::vector<OwnLibrary>& libraries);

}  // namespace tutti::os
