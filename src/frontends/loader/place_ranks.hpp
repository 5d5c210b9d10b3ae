#pragma once

#include "machine/placement.hpp"
#include "scenario/options.hpp"

namespace tutti::loader {

// Unless the options say otherwise, ranks fill each host's cores or else go round the hosts. Throws
// InputError.
machine::Placement place_ranks(const scenario::Options& options, const machine::Machine& platform,
                               bool fills_cores);

}  // namespace tutti::loader
