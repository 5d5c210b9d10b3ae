#pragma once

#include <string>
#include <vector>

#include "kernel/kernel.hpp"
#include "scenario/scenario.hpp"

namespace tutti::report {

// What has shaped a run's time in a way that its user may not expect. Mostly there is nothing.
std::vector<std::string> notes_on(const scenario::Scenario& scenario, const kernel::Kernel& kernel);

}  // namespace tutti::report
