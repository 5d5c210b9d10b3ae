#pragma once

#include "scenario/scenario.hpp"

namespace tutti::drivers {

// How many workers a run asks for. Without measured computation there is one: a burst that takes no
// simulated time leaves no room for another rank to start beside it.
int workers_for(const scenario::Scenario& scenario);

}  // namespace tutti::drivers
