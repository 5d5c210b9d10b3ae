#pragma once

#include <string>

#include "drivers/replay/graph/graph_driver.hpp"

namespace tutti::drivers {

// Lines on the ranks that wait for each other, in a replay that has nothing more to come.
std::string explain_deadlock(const trace::Graphs& trace, const GraphDriver& driver);

}  // namespace tutti::drivers
