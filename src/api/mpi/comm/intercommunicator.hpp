#pragma once

#include "api/mpi/communicator.hpp"

namespace tutti::mpi {

// Two groups that talk to each other. It is a view of an ordinary communicator, the whole, which
// has one group before the boundary and the other from there on. They share a context: the
// program's messages use the view's ranks, and collectives the whole's.
class Intercommunicator final : public Communicator {
 public:
  // It inherits from `parent`.
  Intercommunicator(const Communicator& parent, Ref<Communicator> whole, int boundary);

  Communicator& whole() const { return *whole_; }
  int boundary() const { return boundary_; }
  int rank_in_whole(int peer) const { return whole_->rank() < boundary_ ? boundary_ + peer : peer; }

 private:
  Ref<Communicator> whole_;
  Ref<const Group> remote_;
  int boundary_;
};

// Fails unless it is one.
const Intercommunicator& as_inter(const Communicator& comm);

// The communicator of all the ranks that take part in its collectives.
inline Communicator& whole_of(Communicator& comm) {
  return comm.is_inter() ? static_cast<Intercommunicator&>(comm).whole() : comm;
}

}  // namespace tutti::mpi
