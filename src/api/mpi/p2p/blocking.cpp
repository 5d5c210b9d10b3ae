#include "api/mpi/p2p/blocking.hpp"

#include <array>

namespace tutti::mpi {
namespace {

[[gnu::noinline]] Status send_or_receive(Communicator& comm, const Outgoing& out,
                                         const Incoming& in) {
  send(comm, out, SendMode::standard);
  return receive(comm, in);
}

[[gnu::cold, gnu::noinline]] void check_both_buffers(Process& process, const Outgoing& out,
                                                     const Incoming& in) {
  check_buffers(process, {{out.buffer, out.count, out.type}, {in.buffer, in.count, in.type}});
}

[[gnu::always_inline]] inline Status exchange(Communicator& comm, const SendBuffer& sent,
                                              const Outgoing& out, const Incoming& in) {
  const bool local_copy = out.peer == comm.rank() && in.peer == comm.rank() && !comm.is_inter();
  const ReceiveBuffer received(in.buffer, in.count, in.type);
  const std::array ids{post_send(comm, sent.region(), out, SendMode::standard,
                                 /*blocking=*/false, local_copy),
                       post_receive(comm, received.region(), in.peer, in.tag)};
  std::array<kernel::Outcome, 2> outcomes;
  comm.process().port().finish(ids, outcomes);
  return deliver(received, in.type, outcomes[1], comm);
}

}  // namespace

Status send_and_receive(Communicator& comm, const Outgoing& out, const Incoming& in) {
  if (out.peer == proc_null || in.peer == proc_null) return send_or_receive(comm, out, in);
  if (is_strict(comm)) check_both_buffers(comm.process(), out, in);
  return exchange(comm, SendBuffer(out.buffer, out.count, out.type), out, in);
}

Status send_and_replace(Communicator& comm, const Incoming& in, int to, int send_tag) {
  const Outgoing out{in.buffer, in.count, in.type, to, send_tag};
  if (out.peer == proc_null || in.peer == proc_null) return send_or_receive(comm, out, in);
  if (is_strict(comm)) check_receive_buffer(comm.process(), in.buffer, in.count, in.type);
  return exchange(comm, SendBuffer::copy_of(in.buffer, in.count, in.type), out, in);
}

}  // namespace tutti::mpi
