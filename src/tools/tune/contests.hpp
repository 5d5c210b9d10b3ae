#pragma once

// Which contests a tuning consists of. Each list is by collective, and then by ranks.

#include <vector>

#include "tools/tune/formats/format.hpp"
#include "tools/tune/profile.hpp"
#include "tools/tune/tune.hpp"

namespace tutti::tools::tune {

// One for each platform.
std::vector<scenario::Options> clusters_of(const TuneOptions& options, int ranks);

// Over a ladder of sizes. Throws InputError.
std::vector<Contest> contests_of(const TuneOptions& options, const Format& format);

// At the sizes of a program's calls. Throws InputError.
std::vector<Contest> contests_of(const TuneOptions& options, const Format& format,
                                 const Profile& profile);

}  // namespace tutti::tools::tune
