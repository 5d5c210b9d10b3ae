#pragma once

#include <cstdint>
#include <span>

#include "os/fibers/modules/imports.hpp"

namespace tutti::os {

// dlsym, dladdr and their kin, in terms of the running rank's copies of the modules.
std::span<const Replacement> loader_queries();

// The loader looks at its caller's address, to know whose libraries to search. This calls it as if
// from `caller`, which may be null.
void* call_loader_as(const Module* caller, void* function, const void* first, const void* second,
                     const void* third = nullptr);

}  // namespace tutti::os
