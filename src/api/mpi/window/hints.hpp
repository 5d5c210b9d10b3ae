#pragma once

// The info hints that MPI defines for windows.

#include <cstdint>

#include "api/mpi/info.hpp"

namespace tutti::mpi {

// Takes over those of `given` that MPI defines.
void keep_window_hints(Info& kept, const Info& given);

// All of them, with the defaults of those that were not given.
Info window_hints_in_force(const Info& kept);

// Of memory that MPI allocates.
std::uint64_t window_alignment(const Info& given);

}  // namespace tutti::mpi
