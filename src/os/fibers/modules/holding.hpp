#pragma once

// The loader would run a library's constructors once for the process. These keep it from doing so,
// which leaves them to each rank.

#include <link.h>

#include <string>
#include <vector>

#include "os/fibers/modules/module.hpp"

namespace tutti::os {

// `root` and the libraries that it needs, directly or not, without those that all ranks share. They
// are in the order in which the loader constructs them.
std::vector<const link_map*> private_modules_for(const link_map& root);

// It must be the first constructor of the process, and so relies on no other.
void hold_programs_constructors();

// Those that it has held. Throws InputError if it has not been called.
std::vector<const link_map*> programs_modules();

// As when `caller` calls dlopen, but no private module is constructed, and none is ever unloaded.
void* load_held(const std::string& name, int flags, const Module& caller);

}  // namespace tutti::os
