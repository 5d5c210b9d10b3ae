#pragma once

// Which contests a tuning consists of. Each list is by collective, and then by ranks.

#include <vector>

#include "study/tune/formats/format.hpp"
#include "study/tune/profile.hpp"
#include "study/tune/tune.hpp"

namespace tutti::study::tune {

// One for each platform.
std::vector<scenario::Options> clusters_of(const TuneOptions& options, int ranks);

// Over a ladder of sizes. Throws InputError.
std::vector<Contest> contests_of(const TuneOptions& options, const Format& format);

// At the sizes of a program's calls. Throws InputError.
std::vector<Contest> contests_of(const TuneOptions& options, const Format& format,
                                 const Profile& profile);

}  // namespace tutti::study::tune
