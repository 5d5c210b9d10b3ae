#pragma once

#include <string>

#include "tools/sweep/program_points.hpp"

namespace tutti::tools {

// What a Slurm task does: answers the points in its file, into their results folder. Throws
// InputError.
void carry_out_task(const std::string& file, Launcher launcher);

}  // namespace tutti::tools
