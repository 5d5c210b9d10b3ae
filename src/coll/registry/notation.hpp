#pragma once

// Choices as users type them: "knomial,k=4", "smpi:2dmesh", "two_level,inter=kary,inter.k=3".

#include <string>
#include <string_view>

#include "coll/registry/library.hpp"

namespace tutti::coll {

// Throws InputError with the valid choices.
Choice parse_choice(const Library& library, Collective collective, std::string_view text);

// "bcast=knomial,k=4".
Choice parse_forced_choice(const Library& library, std::string_view text);

// The values that are not the defaults: "k=4,segment=8KiB".
std::string parameters_of(const Library& library, const Choice& choice);

}  // namespace tutti::coll
