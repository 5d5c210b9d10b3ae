#pragma once

// The simulated time that the file system takes.

#include <cstdint>

#include "api/mpi/process.hpp"

namespace tutti::mpi {

// A request that is complete once so many bytes have been read or written.
inline kernel::RequestId post_file_access(Process& process, std::uint64_t bytes) {
  constexpr kernel::Envelope to_itself{kernel::collective_context(kernel::self_context), 0,
                                       Communicator::first_reserved_tag};
  kernel::Port& port = process.port();
  const kernel::RequestId access = port.post(kernel::Receive{.envelope = to_itself});
  port.release(port.post(kernel::Send{.to = process.rank(),
                                      .envelope = to_itself,
                                      .padding = bytes,
                                      .mode = kernel::SendMode::buffered,
                                      .control = true,
                                      .stored = true}));
  return access;
}

// For a call that moves no data.
inline void wait_for_file_system(Process& process) {
  const kernel::RequestId access = post_file_access(process, 0);
  process.port().finish({&access, 1}, {});
}

}  // namespace tutti::mpi
