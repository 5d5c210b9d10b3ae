#pragma once

// Making communicators from communicators. A rank that is left out gets a null Ref. A new
// communicator inherits the error handler; attributes are copied by whoever has the handles.

#include <cstdint>

#include "api/mpi/comm/group_algebra.hpp"
#include "api/mpi/communicator.hpp"
#include "api/mpi/info.hpp"
#include "api/mpi/request.hpp"

namespace tutti::mpi {

// Keeps the topology.
Ref<Communicator> duplicate(Communicator& comm);

// The communicator must not be used until the request is complete.
struct PendingDuplicate {
  Ref<Communicator> comm;
  Ref<Request> request;
};
PendingDuplicate start_duplicate(Communicator& comm);

Ref<Communicator> with_hints(Ref<Communicator> comm, const Info& hints);

// All the ranks of `comm` call the first, and only those of `group` the second.
Ref<Communicator> create(Communicator& comm, const Group& group);
Ref<Communicator> create_among(Communicator& comm, const Group& group, std::uint32_t tag);

// For the members of `group` alone, under a collective tag that all the ranks of `comm` have taken.
Ref<Communicator> create_part(Communicator& comm, const Group& group, int rank, std::int32_t tag);

Likeness compare(const Communicator& left, const Communicator& right);

}  // namespace tutti::mpi
