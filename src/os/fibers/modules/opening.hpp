#pragma once

#include <span>

#include "os/fibers/modules/imports.hpp"

namespace tutti::os {

// dlopen and dlclose. The process loads a library once and keeps it. Each rank that opens it gets
// its first values and runs its constructors, and runs its destructors when it closes it.
std::span<const Replacement> opening_functions();

}  // namespace tutti::os
