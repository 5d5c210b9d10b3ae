#pragma once

// MPICH's streams. A real library gives each its own part of the network card. Here they share it,
// and a stream only keeps its messages and its polling functions apart from the others'.

#include <mpi.h>

#include <span>

#include "api/mpi/communicator.hpp"
#include "api/mpi/info.hpp"

namespace tutti::abi {

MPIX_Stream create_stream(const mpi::Info& hints);
void free_stream(MPIX_Stream& handle);

// MPIX_STREAM_NULL is good too.
MPIX_Stream checked_stream(MPIX_Stream handle, const char* name);

mpi::Ref<mpi::Communicator> stream_comm(mpi::Communicator& comm, MPIX_Stream stream);
mpi::Ref<mpi::Communicator> multiplex_comm(mpi::Communicator& comm,
                                           std::span<const MPIX_Stream> streams);
MPIX_Stream stream_of(const mpi::Communicator& comm, int index);

// The communicator for the messages that go to the stream at this index of their receiver.
mpi::Communicator& lane_of(mpi::Communicator& comm, int index);

// For the calls that put work on a GPU's stream.
[[noreturn]] void refuse_gpu_stream();

}  // namespace tutti::abi
