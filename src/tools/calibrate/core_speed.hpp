#pragma once

#include "machine/setting.hpp"

namespace tutti::calibrate {

// Times the probe's fixed mix of computation on this machine. Gives the key that says how many
// times as fast a core is that took `seconds` for it.
machine::Setting core_speed(double seconds);

}  // namespace tutti::calibrate
