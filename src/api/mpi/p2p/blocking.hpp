#pragma once

#include "api/mpi/p2p/post.hpp"

namespace tutti::mpi {

// These two are part of their callers: a waiting rank's stack is copied, so every frame counts.

[[gnu::always_inline]] inline void send(Communicator& comm, const Outgoing& out, SendMode mode) {
  if (out.peer == proc_null) return;
  if (is_strict(comm)) check_send_buffer(comm.process(), out.buffer, out.count, out.type);
  const SendBuffer buffer(out.buffer, out.count, out.type);
  const kernel::RequestId id = post_send(comm, buffer.region(), out, mode, /*blocking=*/true);
  comm.process().port().finish({&id, 1}, {});
}

[[gnu::always_inline]] inline Status receive(Communicator& comm, const Incoming& in) {
  if (in.peer == proc_null) return from_nobody;
  if (is_strict(comm)) check_receive_buffer(comm.process(), in.buffer, in.count, in.type);
  const ReceiveBuffer buffer(in.buffer, in.count, in.type);
  const kernel::RequestId id = post_receive(comm, buffer.region(), in.peer, in.tag);
  kernel::Outcome outcome;
  comm.process().port().finish({&id, 1}, {&outcome, 1});
  return deliver(buffer, in.type, outcome, comm);
}

Status send_and_receive(Communicator& comm, const Outgoing& out, const Incoming& in);
Status send_and_replace(Communicator& comm, const Incoming& in, int to, int send_tag);

}  // namespace tutti::mpi
