#pragma once

#include <otf2/otf2.h>

#include "observe/traces/dated/otf2_program/draft.hpp"

namespace tutti::observe::otf2 {

// Writes one rank's events, and gives the first failure.
OTF2_ErrorCode write_rank(OTF2_EvtWriter* writer, const Draft& draft, kernel::Rank rank);

}  // namespace tutti::observe::otf2
