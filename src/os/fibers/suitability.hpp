#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/elf_file.hpp"
#include "os/fibers/libraries.hpp"

namespace tutti::os {

// Why the program's ranks cannot share a process, as a clause: "it starts threads (...)". Nothing
// if all that it uses is known to keep no state, or is made private to each rank.
std::optional<std::string> obstacle_to_fibers(const ElfFile& program,
                                              const std::vector<OwnLibrary>& libraries);

}  // namespace tutti::os
