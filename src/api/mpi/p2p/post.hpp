#pragma once

// Handing a program's messages to the kernel.

#include <algorithm>
#include <cstdint>

#include "api/mpi/datatype/message_buffer.hpp"
#include "api/mpi/datatype/signature.hpp"
#include "api/mpi/packing_time.hpp"
#include "api/mpi/process.hpp"
#include "api/mpi/request.hpp"

namespace tutti::mpi {

using kernel::SendMode;

// The arguments of a send, and those of a receive. The peer may be proc_null.
template <class Pointer>
struct Transfer {
  Pointer buffer;
  std::int64_t count;
  const Datatype& type;
  int peer;
  int tag;
};
using Outgoing = Transfer<const void*>;
using Incoming = Transfer<void*>;

// For a strict run. They take values, so that other runs need not keep a Transfer in memory.
[[gnu::cold]] void check_send_buffer(Process& process, const void* buffer, std::int64_t count,
                                     const Datatype& type);
[[gnu::cold]] void check_receive_buffer(Process& process, void* buffer, std::int64_t count,
                                        const Datatype& type);

inline constexpr Status from_nobody{.source = proc_null};

inline kernel::RequestId post_send(Communicator& comm, const kernel::Region& data,
                                   const Outgoing& out, SendMode mode, bool blocking = false,
                                   bool instant = false) {
  if (!out.type.is_dense()) [[unlikely]]
    charge_packing(comm.process(), out.type, data.bytes);
  return comm.process().port().post(kernel::Send{
      .to = comm.world_rank(out.peer),
      .envelope = {comm.context(), comm.rank(), out.tag},
      .data = data,
      .signature = signature_of(out.type, out.count),
      .mode = mode,
      .blocking = blocking,
      .instant = instant,
  });
}

inline kernel::RequestId post_receive(Communicator& comm, const kernel::Region& data, int from,
                                      int tag) {
  const bool needs_lookup = comm.context() != kernel::world_context;
  return comm.process().port().post(
      kernel::Receive{.envelope = {comm.context(), from, tag},
                      .data = data,
                      .from = needs_lookup ? comm.world_source(from) : kernel::unknown_rank});
}

inline Status status_of(const kernel::Outcome& outcome, std::uint64_t room) {
  if (outcome.cancelled) return {.cancelled = true};
  const std::uint64_t bytes = std::min(outcome.bytes, room);
  return {outcome.source, outcome.tag, bytes, outcome.bytes - bytes};
}

// Warns, or marks the status, if the message that it tells of does not fit the type.
void check_types(Status& status, Signature sent, const Datatype& type, Job& job);

inline Status deliver(const ReceiveBuffer& buffer, const Datatype& type,
                      const kernel::Outcome& outcome, const Communicator& comm) {
  Status status = status_of(outcome, buffer.region().bytes);
  if (outcome.signature != type.signature()) [[unlikely]]
    check_types(status, outcome.signature, type, comm.process().job());
  if (!type.is_dense()) [[unlikely]]
    charge_packing(comm.process(), type, status.bytes);
  buffer.deliver(status.bytes);
  return status;
}

}  // namespace tutti::mpi
