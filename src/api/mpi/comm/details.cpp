#include "api/mpi/comm/details.hpp"

#include "api/mpi/process.hpp"

namespace tutti::mpi {

void inherit(Communicator& child, const Communicator& parent) {
  if (const ErrorHandler* handler = error_handler_of(parent)) {
    child.details().error_handler = Ref(*handler);
  }
  if (Communicator* session = session_of(parent)) child.details().session = Ref(*session);
}

Communicator* session_of(const Communicator& comm) {
  return comm.find_details() ? comm.find_details()->session.get() : nullptr;
}

std::string name_of(const Communicator& comm) {
  const CommunicatorDetails* details = comm.find_details();
  if (details && details->name) return *details->name;
  if (&comm == &comm.process().world()) return "MPI_COMM_WORLD";
  if (&comm == comm.process().find_self()) return "MPI_COMM_SELF";
  return {};
}

void set_name(Communicator& comm, std::string_view name) {
  comm.details().name = name;
  if (comm.rank() == 0) comm.process().job().communicator_named(comm.context(), name);
}

Info hints_in_use(const Communicator& comm) {
  constexpr std::pair<const char*, const char*> defaults[] = {
      {"mpi_assert_no_any_tag", "false"},
      {"mpi_assert_no_any_source", "false"},
      {"mpi_assert_exact_length", "false"},
      {"mpi_assert_allow_overtaking", "false"},
      {"mpi_assert_strict_persistent_collective_ordering", "false"},
      {"mpi_assert_memory_alloc_kinds", nullptr},
  };
  Info used;
  for (const auto& [key, fallback] : defaults) {
    const std::string* given = comm.find_details() ? comm.find_details()->hints.find(key) : nullptr;
    if (given || fallback) used.set(key, given ? given->c_str() : fallback);
  }
  add_memory_kinds(used);
  return used;
}

const ErrorHandler* error_handler_of(const Communicator& comm) {
  return comm.find_details() ? comm.find_details()->error_handler.get() : nullptr;
}

// MPI 4 says MPI_COMM_SELF, and earlier versions MPI_COMM_WORLD. This serves programs of both.
Communicator& error_communicator(Process& process) {
  Communicator* self = process.find_self();
  return self && error_handler_of(*self) ? *self : process.world();
}

}  // namespace tutti::mpi
