#pragma once

#include <optional>
#include <string>

#include "api/mpi/attributes.hpp"
#include "api/mpi/communicator.hpp"
#include "api/mpi/error_handler.hpp"
#include "api/mpi/info.hpp"
#include "api/mpi/p2p/attached_buffer.hpp"
#include "api/mpi/topology/topology.hpp"

namespace tutti::mpi {

// What most communicators never have.
struct CommunicatorDetails {
  std::optional<std::string> name;
  Ref<const ErrorHandler> error_handler;  // none: errors are fatal
  Ref<const Topology> topology;
  Attributes attributes;
  Info hints;
  Ref<AttachedBuffer> buffer;
  Ref<Communicator> session;  // that it derives from, if any
  Ref<Object> streams;        // of MPICH's stream communicators
};

// Gives a new communicator its parent's error handler and session.
void inherit(Communicator& child, const Communicator& parent);

// Null if it derives from MPI_Init.
Communicator* session_of(const Communicator& comm);

std::string name_of(const Communicator& comm);
void set_name(Communicator& comm, std::string_view name);

// The hints that MPI defines, as the program has set them or else as they are by default.
Info hints_in_use(const Communicator& comm);

// Null if the program has set none.
const ErrorHandler* error_handler_of(const Communicator& comm);

// Whose handler deals with errors that belong to no communicator.
Communicator& error_communicator(Process& process);

}  // namespace tutti::mpi
