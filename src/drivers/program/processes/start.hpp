#pragma once

// What it takes to start ranks as processes.

#include <string>

#include "os/processes/processes.hpp"
#include "scenario/option_table.hpp"
#include "scenario/scenario.hpp"

namespace tutti::drivers {

// Each rank reads the run's files for itself, so what comes through a pipe is kept in memory.
scenario::Options with_lasting_files(scenario::Options options);

// Throws InputError if the machine cannot hold a process for each rank.
int checked_process_count(const scenario::Scenario& scenario);

}  // namespace tutti::drivers
