#pragma once

#include "api/mpi/process.hpp"
#include "exec/window/channel.hpp"

namespace tutti::mpi {

using exec::WindowChannel;

inline WindowChannel channel_of_window(Communicator& comm) {
  return {comm.process().port(), comm.context(), *comm.group(), comm.rank()};
}

}  // namespace tutti::mpi
