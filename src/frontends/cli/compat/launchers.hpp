#pragma once

// The launchers of SMPI and of real MPI libraries, as which `tutti` acts when it is called by their
// names. Each gives the exit status, or becomes the program. They throw InputError.

#include "frontends/cli/compat/arguments.hpp"
#include "scenario/option_table.hpp"

namespace tutti::cli {

int act_as_smpirun(Arguments arguments);
int act_as_mpiexec(Arguments arguments);

// Fills in what TUTTI_PLATFORM and TUTTI_OPTIONS say. The second has the last word.
void apply_environment(scenario::Options& options);

}  // namespace tutti::cli
