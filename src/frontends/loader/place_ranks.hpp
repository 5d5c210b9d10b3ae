#pragma once

#include "platform/placement.hpp"
#include "scenario/options.hpp"

namespace tutti::loader {

// Unless the options say otherwise, ranks fill each host's cores or else go round the hosts. Throws
// InputError.
platform::Placement place_ranks(const scenario::Options& options,
                                const platform::Platform& platform, bool fills_cores);

}  // namespace tutti::loader
