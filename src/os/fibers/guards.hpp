#pragma once

#include "os/elf_file.hpp"

namespace tutti::os {

// What to bind an imported function to, or null if it needs no guard. The guard stops the run if a
// rank's call needs a process, and otherwise goes on to the function.
void* guard_for(const ElfFile::Symbol& symbol, bool is_forced);

}  // namespace tutti::os
