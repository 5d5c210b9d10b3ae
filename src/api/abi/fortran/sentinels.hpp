#pragma once

// Fortran passes MPI_IN_PLACE and its like as variables, which are told by their addresses. Each
// ABI has its own.

#include <mpi.h>

namespace tutti::fortran {

// By how much a predefined keyval of Fortran is more than that of C.
extern const int keyval_offset;

void* buffer_at(void* address);
MPI_Status* status_at(MPI_Status* address);
int* weights_at(int* address);
int* errcodes_at(int* address);

}  // namespace tutti::fortran
