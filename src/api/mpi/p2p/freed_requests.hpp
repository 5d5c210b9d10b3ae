#pragma once

#include "api/mpi/process.hpp"
#include "api/mpi/request.hpp"

namespace tutti::mpi {

// MPI_Request_free. An active request is kept until it has run to its end.
void free_request(Request& request);

// Their data are in the rank's memory, which goes when the rank ends.
void wait_for_freed_sends(Process& process);

}  // namespace tutti::mpi
