#pragma once

// The collectives that MPI itself needs in order to make communicators. They are not counted among
// the program's. Each takes one of the communicator's collective tags.

#include <cstddef>

#include "api/mpi/communicator.hpp"

namespace tutti::mpi {

// With the selected algorithms.
void synchronize(Communicator& comm);
void bcast_bytes(Communicator& comm, void* data, std::size_t bytes, int root);

// Each rank sends straight to the root. `all` is used only there.
void gather_bytes(Communicator& comm, const void* own, void* all, std::size_t bytes_each, int root);

}  // namespace tutti::mpi
