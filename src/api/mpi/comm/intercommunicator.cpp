#include "api/mpi/comm/intercommunicator.hpp"

#include "api/mpi/comm/details.hpp"
#include "api/mpi/comm/group_algebra.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

Ref<const Group> side_of_boundary(const Communicator& whole, int boundary, bool before) {
  const RankRange side[] = {{before ? 0 : boundary, (before ? boundary : whole.size()) - 1, 1}};
  return include(whole.process().job().groups(), *whole.group(), side);
}

}  // namespace

Intercommunicator::Intercommunicator(const Communicator& parent, Ref<Communicator> whole,
                                     int boundary)
    : Communicator(whole->process(), side_of_boundary(*whole, boundary, whole->rank() < boundary),
                   whole->rank() - (whole->rank() < boundary ? 0 : boundary), whole->context()),
      whole_(std::move(whole)),
      remote_(side_of_boundary(*whole_, boundary, whole_->rank() >= boundary)),
      boundary_(boundary) {
  set_peers(*remote_);
  inherit(*this, parent);
}

const Intercommunicator& as_inter(const Communicator& comm) {
  if (!comm.is_inter()) {
    fail(ErrorClass::comm, "this call needs an intercommunicator, as from MPI_Intercomm_create");
  }
  return static_cast<const Intercommunicator&>(comm);
}

}  // namespace tutti::mpi
