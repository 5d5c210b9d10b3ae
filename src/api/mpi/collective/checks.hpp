#pragma once

#include "api/mpi/collective/operation.hpp"
#include "api/mpi/comm/intercommunicator.hpp"
#include "api/mpi/error.hpp"
#include "coll/inter/schedules.hpp"

namespace tutti::mpi {

// A rank's part in a collective with a root. In an intracommunicator the root is a member too.
struct Role {
  int root;  // as a schedule takes it
  bool is_root;
  bool is_member;
};

inline Role role_of(int root, Communicator& comm) {
  if (root >= 0 && root < comm.peer_count()) {
    if (comm.is_inter()) return {as_inter(comm).rank_in_whole(root), false, true};
    return {root, comm.rank() == root, true};
  }
  if (comm.is_inter() && root == this_root) return {whole_of(comm).rank(), true, false};
  if (comm.is_inter() && root == proc_null) return {coll::root_is_a_neighbor, false, false};
  fail(ErrorClass::root, "the root is {}; it must be from 0 to {}", root, comm.peer_count() - 1);
}

inline bool sends_in_place(const void* send, const Communicator& comm) {
  if (send == in_place && comm.is_inter())
    fail(ErrorClass::buffer, "an intercommunicator's collectives do not take MPI_IN_PLACE");
  return send == in_place;
}

inline void check_apart(const Arrangement& call) {
  if (!call.in_place && call.input.coincides_with(call.output))
    fail(ErrorClass::buffer, "the send and receive buffers are the same; send from MPI_IN_PLACE");
}

}  // namespace tutti::mpi
