#pragma once

#include "scenario/scenario.hpp"

namespace tutti::loader {

// Places the spare ranks on the cores that the first ranks have left free: on their hosts, and
// then on the others. When the free cores are used up, they are dealt again. If there are none,
// spare ranks share the first ranks' cores.
void place_spare_ranks(scenario::Scenario& scenario);

}  // namespace tutti::loader
