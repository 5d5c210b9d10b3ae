#pragma once

#include "tools/calibrate/rehearsal.hpp"

namespace tutti::tools {

// The guess whose simulation is nearest to the measurements. What they cannot tell stays as
// `assumed`, or at its default. Throws InputError.
Guess fit(const Rehearsal& rehearsal, const Measurements& measurements,
          std::vector<machine::Setting> assumed);

}  // namespace tutti::tools
