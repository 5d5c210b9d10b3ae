#pragma once

#include "machine/inside.hpp"
#include "tools/calibrate/measurements.hpp"

namespace tutti::calibrate {

// No benchmark says which two cores of a node it ran on. The file with the least latency is taken
// for neighbours and that with the most for the farthest cores, if the two clearly differ.
void assign_levels(const machine::Inside& inside, Measurements& measurements);

}  // namespace tutti::calibrate
