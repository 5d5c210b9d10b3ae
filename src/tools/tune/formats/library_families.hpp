#pragma once

#include "coll/registry/library.hpp"
#include "tools/tune/family.hpp"

namespace tutti::tools::tune {

// Every algorithm of the collective, with a knob for each parameter that bears on its speed.
std::vector<Family> library_families(const coll::Library& library, coll::Collective collective,
                                     int ranks, bool on_gpus = false);

}  // namespace tutti::tools::tune
