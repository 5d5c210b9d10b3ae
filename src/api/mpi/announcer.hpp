#pragma once

#include "api/mpi/process.hpp"
#include "observe/traces/replayable/write/announcer.hpp"

namespace tutti::mpi {

// Null unless a trace is being recorded.
inline trace::Announcer* announcer_of(const Process& process) {
  return process.job().announcer();
}

inline trace::Announcer* announcer_of(const Communicator& comm) {
  return announcer_of(comm.process());
}

inline trace::Membership membership_in(const Communicator& comm, const Communicator& whole) {
  const Group& group = *whole.group();
  return {comm.context(), group, group.serial(), group.size(), whole.rank()};
}

}  // namespace tutti::mpi
