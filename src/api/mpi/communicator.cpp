#include "api/mpi/communicator.hpp"

#include "api/mpi/comm/details.hpp"
#include "api/mpi/error.hpp"

namespace tutti::mpi {

Communicator::Communicator(Process& process, Ref<const Group> group, int rank,
                           kernel::ContextId context)
    : process_(process),
      group_(std::move(group)),
      peers_(group_.get()),
      rank_(rank),
      peer_count_(group_->size()),
      context_(context) {}

Communicator::~Communicator() = default;

const Topology* Communicator::topology() const {
  return details_ ? details_->topology.get() : nullptr;
}

CommunicatorDetails& Communicator::details() {
  if (!details_) details_ = std::make_unique<CommunicatorDetails>();
  return *details_;
}

void require_intra(const Communicator& comm) {
  if (comm.is_inter()) {
    fail(ErrorClass::comm, "this call takes no intercommunicator: use MPI_Intercomm_merge first");
  }
}

Neighbours neighbours(const Communicator& comm) {
  if (!comm.topology()) {
    fail(ErrorClass::topology,
         "the communicator has no topology: make one with MPI_Cart_create, MPI_Graph_create or "
         "MPI_Dist_graph_create");
  }
  return comm.topology()->neighbours();
}

}  // namespace tutti::mpi
