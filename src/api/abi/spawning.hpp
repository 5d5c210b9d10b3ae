#pragma once

#include <mpi.h>

#include "api/mpi/communicator.hpp"

namespace tutti::abi {

// As MPI_Comm_spawn_multiple takes them. They mean something only at the root.
struct SpawnArguments {
  int count;
  const char* const* commands;
  char** const* arguments;
  const int* ranks;
  const MPI_Info* hints;
};

mpi::Ref<mpi::Communicator> spawn_ranks(const SpawnArguments& given, int root,
                                        mpi::Communicator& comm, int* error_codes);

// At the start of MPI.
void join_parent();

// MPI_COMM_NULL unless the rank was spawned and has not let go of its parent.
MPI_Comm parent_handle();

}  // namespace tutti::abi
