#pragma once

// What it takes to start ranks as processes.

#include <memory>

#include "os/processes/processes.hpp"
#include "scenario/option_table.hpp"
#include "scenario/scenario.hpp"

namespace tutti::drivers {

// Each rank reads the run's files for itself, so what comes through a pipe is kept in memory.
scenario::Options with_lasting_files(scenario::Options options);

// On this machine, or on the workers of a distributed run. Throws InputError if there is no room.
std::unique_ptr<os::Processes> make_processes(const scenario::Scenario& scenario,
                                              os::Processes::Listener& listener);

}  // namespace tutti::drivers
