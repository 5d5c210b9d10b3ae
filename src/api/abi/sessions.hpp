#pragma once

// The handles of sessions, and the calls that are given their error handler as an argument.

#include <mpi.h>

#include <string_view>

#include "api/mpi/session.hpp"

namespace tutti::abi {

mpi::Session* find_session(MPI_Session handle);
mpi::Session& to_session(MPI_Session handle);

MPI_Session open_session(MPI_Info info, const mpi::ErrorHandler& handler);
void close_session(MPI_Session& handle);

// Named as in the standard.
struct FromGroups {
  const char* stringtag;
  MPI_Info info;
  const mpi::ErrorHandler& errhandler;
};

mpi::Ref<mpi::Communicator> comm_from_group(MPI_Group group, const FromGroups& call);
mpi::Ref<mpi::Communicator> intercomm_from_groups(MPI_Group local_group, int local_leader,
                                                  MPI_Group remote_group, int remote_leader,
                                                  const FromGroups& call);

}  // namespace tutti::abi
