#pragma once

// The registry's entries, written out.

#include <span>
#include <string>

#include "coll/registry/library.hpp"

namespace tutti::tools {

// A line for each algorithm; or, `in_full`, all that is known of it.
std::string list_algorithms(const coll::Library& library,
                            std::span<const coll::Collective> collectives, bool in_full);

std::string algorithms_as_json(const coll::Library& library,
                               std::span<const coll::Collective> collectives);

}  // namespace tutti::tools
