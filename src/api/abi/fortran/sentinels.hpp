#pragma once

// Fortran passes MPI_IN_PLACE and its like as variables, which are told by their addresses. They
// are defined in src/api/abi/table/fortran: once in common blocks, and once more for mpi_f08.

#include <mpi.h>

namespace tutti::fortran {

void* buffer_at(void* address);
MPI_Status* status_at(MPI_Status* address);
int* weights_at(int* address);
int* errcodes_at(int* address);

}  // namespace tutti::fortran
