#include "api/mpi/announcer.hpp"
#include "api/mpi/collective/operation.hpp"
#include "api/mpi/comm/intercommunicator.hpp"

namespace tutti::mpi {

// Before its plan is chosen, a call has one only if it insists on an algorithm.
void Operation::announce(trace::Announcer& announcer) const {
  announcer.collective(
      call_, membership_in(communicator(), whole()),
      {.sequence = channel_.sequence,
       .control = channel_.control,
       .algorithm = channel_.control && plan_ ? plan_->asked : std::string_view(),
       .boundary = communicator().is_inter() ? as_inter(communicator()).boundary() : 0});
}

}  // namespace tutti::mpi
