#pragma once

// The time that a real library takes for data that are not in one piece.

#include <cstdint>

#include "api/mpi/datatype/datatype.hpp"
#include "api/mpi/process.hpp"
#include "kernel/packing.hpp"

namespace tutti::mpi {

void charge(Process& process, kernel::Packing packing);

// For packing or unpacking so many bytes of elements.
[[gnu::noinline]] void charge_packing(Process& process, const Datatype& type, std::int64_t bytes);

// For MPI_Pack and MPI_Unpack, which copy even what is in one piece.
void charge_explicit_packing(Process& process, const Datatype& type, std::int64_t count);

}  // namespace tutti::mpi
