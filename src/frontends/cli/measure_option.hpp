#pragma once

#include <CLI/CLI.hpp>
#include <memory>

#include "tools/measure/real_job.hpp"

namespace tutti::cli {

// Adds --measure to a command that has -n already, which it makes optional.
void add_measure_option(CLI::App& command, const std::string& what);

// Null without --measure. Only rank 0 of the real job returns: the others do as it says, and then
// end the command. Throws InputError.
std::unique_ptr<tools::RealJob> join_if_measuring(const CLI::App& command);

}  // namespace tutti::cli
