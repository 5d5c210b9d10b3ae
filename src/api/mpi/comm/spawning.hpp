#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/mpi/info.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {

// Looks for the program as a launcher does, with the hints "wdir" and "path". Throws Error.
Application find_program(std::vector<std::string> arguments, int ranks, const Info& hints);

// Only the root calls `commands`. It returns when the new ranks have started MPI.
Ref<Communicator> spawn(Communicator& comm, int root,
                        const std::function<std::vector<Application>()>& commands);

// For a rank that starts MPI. Null unless it was spawned.
Ref<Communicator> meet_parent(Process& process);

}  // namespace tutti::mpi
