#pragma once

#include "tools/calibrate/skeleton.hpp"

namespace tutti::calibrate {

// Removes the files that cannot be what they were taken for, and gives a line on each. Throws
// InputError if no file is left.
std::string remove_impossible_files(const Skeleton& skeleton, Measurements& measurements);

}  // namespace tutti::calibrate
