#include "frontends/record/messages.hpp"

#include <array>

#include "frontends/record/communicators.hpp"
#include "observe/traces/replayable/write/line.hpp"

namespace tutti::record {
namespace {

bool is_peer(const Communicator& comm, int rank) {
  return rank >= 0 && rank < comm.peers();
}

Operation sending(const Message& message, const Communicator& comm, SendMode mode, bool blocks) {
  if (!is_peer(comm, message.peer) || message.count < 0) return {};
  const Datatype type = datatype_of(message.type);
  const std::int64_t bytes = message.count * type.size;
  Operation send{fmt::format("send to={}", comm.members->all[comm.first_peer() + message.peer]),
                 type.packing(bytes)};
  trace::add_field(send.line, "tag", message.tag, 0);
  send.line += comm.field;
  trace::add_field(send.line, "as", comm.rank(), recorder->rank());
  trace::add_field(send.line, "bytes", bytes, -1);
  trace::add_flag(send.line, "synchronous", mode == SendMode::synchronous);
  send.is_buffered = mode == SendMode::buffered;
  trace::add_flag(send.line, "blocking", blocks && !send.is_buffered);
  if (send.is_buffered) send.before.bytes = bytes;  // its copy
  return send;
}

std::string pattern_of(int source, int tag, const Communicator& comm) {
  std::string fields =
      source == real.MPI_ANY_SOURCE ? " from=any" : fmt::format(" from={}", source);
  if (tag == real.MPI_ANY_TAG)
    fields += " tag=any";
  else
    trace::add_field(fields, "tag", tag, 0);
  return fields + comm.field;
}

Operation receiving(const Message& message, const Communicator& comm) {
  const bool is_wildcard = message.peer == real.MPI_ANY_SOURCE;
  if (!(is_wildcard || is_peer(comm, message.peer)) || message.count < 0) return {};
  if (is_wildcard) recorder->note(trace::Influence::wildcards);
  const Datatype type = datatype_of(message.type);
  return {.line = fmt::format("recv{} bytes={}", pattern_of(message.peer, message.tag, comm),
                              message.count * type.size),
          .received = type.is_dense ? std::nullopt : std::optional(type),
          .wildcard_peers = is_wildcard ? comm.peers() : 0};
}

}  // namespace

int send(Call& call, const Message& message, Handle comm, SendMode mode, Form form,
         Handles request) {
  const Communicator* const known = communicator_of(comm);
  if (!known) return call.run_opaque();
  return perform(call, sending(message, *known, mode, form == Form::blocking), form, request);
}

int receive(Call& call, const Message& message, Handle comm, Form form, Handles request,
            Statuses* status) {
  const Communicator* const known = communicator_of(comm);
  if (!known) return call.run_opaque();
  return perform(call, receiving(message, *known), form, request, status);
}

int exchange(Call& call, const Message& out, const Message& in, Handle comm, Handles request,
             Statuses* status) {
  const Communicator* const known = communicator_of(comm);
  if (!known) return call.run_opaque();
  std::array both{sending(out, *known, SendMode::standard, false), receiving(in, *known)};
  if (!known->is_inter() && out.peer == known->rank() && in.peer == known->rank())
    trace::add_flag(both[0].line, "instant", !both[0].line.empty());
  return perform(call, both, status ? Form::blocking : Form::nonblocking, request, status);
}

// A replay waits for the very message that the run has found, since the program goes on to receive
// it.
int probe(Call& call, int source, int tag, Handle comm, const int* flag, Handles matched,
          Statuses& status) {
  const Communicator* const known = communicator_of(comm);
  if (!known) return call.run_opaque();
  if (source == real.MPI_ANY_SOURCE) recorder->note(trace::Influence::wildcards);
  const StatusRoom room(&status);
  if (!flag) call.begin();
  const int result = call.run();
  const bool has_found = result == real.MPI_SUCCESS && (!flag || *flag);
  const bool is_message = has_found && source != real.MPI_PROC_NULL;
  if (flag) call.end_poll(known->digest + (std::uint64_t(source) << 32) + tag, is_message);
  Operation receive;
  if (is_message) {
    const std::string pattern = pattern_of(status.source(), status.tag(), *known);
    recorder->add("probe" + pattern);
    long bytes = 0;
    if (matched.data()) real.MPI_Get_elements_x(status, real.MPI_BYTE, &bytes);
    receive = {.line = fmt::format("recv{} bytes={}", pattern, bytes),
               .after = {static_cast<std::uint64_t>(bytes)}};
  }
  if (has_found && matched.data()) keep_message(matched[0], std::move(receive));
  return result;
}

int drain(Call& call) {
  return call.run_after([] { recorder->add("drain"); });
}

// Its two ends are paired in the order of their making, so each pair gets a context of its own.
int init_partitioned(Call& call, bool sends, int partitions, Message message, Handle comm,
                     Handles request) {
  const Communicator* const known = communicator_of(comm);
  if (!known) return call.run_opaque();
  recorder->remark("the partitions of a send were recorded as one message, sent with the last");
  Communicator pair = *known;
  pair.neighbors.clear();
  const int me = known->members->me;
  const int peer = known->first_peer() + message.peer;
  pair = pair.twin(std::hash<std::string>()(
      fmt::format("{} {} {}", sends ? me : peer, sends ? peer : me, message.tag)));
  message.count *= partitions;
  Operation operation =
      sends ? sending(message, pair, SendMode::standard, false) : receiving(message, pair);
  operation.partitions = sends ? partitions : 0;
  return perform(call, std::move(operation), Form::persistent, request);
}

int poll_partition(Call& call, Handle request, const int* flag) {
  const int result = call.run();
  call.end_poll(request.bits(), result == real.MPI_SUCCESS && *flag);
  return result;
}

}  // namespace tutti::record
