#pragma once

#include "api/mpi/process.hpp"

namespace tutti::mpi {

// MPI_Pcontrol. The program need not have passed a name, so `maybe_name` may be any number.
void control_profiling(Process* process, int level, const char* maybe_name);

}  // namespace tutti::mpi
