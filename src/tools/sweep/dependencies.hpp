#pragma once

// What a program's result depends on.

#include <set>
#include <span>
#include <string>
#include <vector>

#include "tools/overlay/overlay.hpp"
#include "tools/points/observation.hpp"

namespace tutti::tools {

// Real paths that the points of a sweep have made, and that are nobody's input.
using Products = std::set<std::string>;

// The present state of all that a run has read. What has changed under it gets a state that
// nothing has.
std::vector<Observation> observe(const std::vector<overlay::Access>& accesses,
                                 const Products& products);

bool still_hold(std::span<const Observation> observations, const Products& products);

// A digest of what a run may read without a call that can be seen: the working folder, the
// variables of the loader and the C library, and those whose names are in the programs, since
// `main` is handed them all.
std::string surroundings_of(const std::vector<std::string>& programs);

}  // namespace tutti::tools
