#pragma once

// The handles of windows, and the conversions that only one-sided calls need.

#include <mpi.h>

#include <cstdint>
#include <optional>

#include "api/abi/arguments.hpp"
#include "api/mpi/window/accesses.hpp"

namespace tutti::abi {

mpi::Window& to_window(MPI_Win handle);

// Null if the handle is not a window's.
mpi::Communicator* find_window_comm(MPI_Win handle);

// Gives the window's memory on this rank.
void* open_window(mpi::Communicator& comm, mpi::Flavor flavor, const mpi::Segment& segment,
                  const mpi::Info& hints, MPI_Win& handle);
void free_window(MPI_Win& handle);

// Also knows the predefined attributes.
std::optional<void*> window_attribute(MPI_Win handle, int keyval);

std::int64_t to_window_size(MPI_Aint size);
std::int64_t to_displacement_unit(MPI_Aint unit);
mpi::LockType to_lock_type(int lock_type);
mpi::Assertions to_assertions(int bits);

// The origin of a call that fetches, which MPI_NO_OP makes it ignore.
mpi::Local<const void*> to_operand(const void* buffer, std::int64_t count, MPI_Datatype type,
                                   const mpi::Op& op);

}  // namespace tutti::abi
