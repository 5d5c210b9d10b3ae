#pragma once

#include <span>

#include "os/fibers/modules/imports.hpp"

namespace tutti::os {

// fork, posix_spawn and the kinds of wait. All ranks' children are those of one process, so each
// rank keeps a list of its own, and its own handlers for a fork.
std::span<const Replacement> child_functions();

// Those that a module has registered in the running rank.
void forget_fork_handlers(const void* module);

}  // namespace tutti::os
