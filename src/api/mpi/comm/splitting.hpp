#pragma once

// Dividing a communicator. A rank that is left out gets a null Ref.

#include <cstdint>
#include <optional>

#include "api/mpi/communicator.hpp"
#include "api/mpi/info.hpp"

namespace tutti::mpi {

Ref<Communicator> split(Communicator& comm, std::optional<int> colour, int key);

// Each is MPI_COMM_TYPE_ followed by its name in capitals.
enum class SplitType : std::uint8_t { shared, hw_guided, hw_unguided, resource_guided };

// Ranks share a host, and within it a socket, a memory domain or a cache. An unguided split names
// the one that it took in `hints`, which may be null.
Ref<Communicator> split_by_type(Communicator& comm, std::optional<SplitType> type, int key,
                                Info* hints);

// The names of the hardware that a guided split knows.
Info hardware_resources();

}  // namespace tutti::mpi
