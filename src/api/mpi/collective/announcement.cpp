#include "api/mpi/collective/operation.hpp"
#include "api/mpi/comm/intercommunicator.hpp"
#include "observe/traces/replayable/write/announcer.hpp"

namespace tutti::mpi {

// Before its plan is chosen, a call has one only if it insists on an algorithm.
void Operation::announce(trace::Announcer& announcer) const {
  const Group& group = *whole().group();
  announcer.announce(
      call_, {.context = communicator().context(),
              .sequence = channel_.sequence,
              .control = channel_.control,
              .algorithm = channel_.control && plan_ ? plan_->asked : std::string_view(),
              .boundary = communicator().is_inter() ? as_inter(communicator()).boundary() : 0,
              .group = group.serial(),
              .member = [&](int rank) { return group.world_rank(rank); }});
}

}  // namespace tutti::mpi
