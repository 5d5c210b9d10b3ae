#pragma once

#include "deploy/settings.hpp"
#include "machine/machine.hpp"

namespace tutti::tools {

// What a real job needs of a platform, so that its algorithms take the shapes that were simulated.
deploy::Switches switches_of(const machine::Machine& machine);

}  // namespace tutti::tools
