#include "api/mpi/p2p/probe.hpp"

namespace tutti::mpi {

Status probe(Communicator& comm, int source, int tag) {
  if (source == proc_null) return from_nobody;
  const kernel::Outcome found = comm.process().port().probe({comm.context(), source, tag});
  return status_of(found, found.bytes);
}

std::optional<Status> try_probe(Communicator& comm, int source, int tag) {
  if (source == proc_null) return from_nobody;
  const auto found = comm.process().port().test_probe({comm.context(), source, tag});
  if (!found) return std::nullopt;
  return status_of(*found, found->bytes);
}

MatchedMessage::MatchedMessage(Communicator& comm, const Status& probed)
    : Request(comm, false), status_(probed) {
  if (probed.source == proc_null) {
    complete_now();
    return;
  }
  packed_ = std::make_unique_for_overwrite<std::byte[]>(probed.bytes);
  const kernel::Region room{reinterpret_cast<kernel::Address>(packed_.get()), probed.bytes};
  await(post_receive(comm, room, probed.source, probed.tag));
}

void MatchedMessage::receive_into(void* buffer, std::int64_t count, const Datatype& type) {
  type.bytes(count);  // fails now if it is ever going to
  buffer_ = buffer;
  count_ = count;
  type_ = TypeRef(type);
  if (is_strict(communicator())) borrow({.written = {buffer, count, type}});
}

void MatchedMessage::on_complete(const kernel::Outcome& outcome) {
  status_ = status_of(outcome, type_->bytes(count_));
  check_types(status_, outcome.signature, *type_, communicator().process().job());
  charge_packing(communicator().process(), *type_, status_.bytes);
  type_->unpack(packed_.get(), static_cast<std::int64_t>(status_.bytes), buffer_, count_);
}

}  // namespace tutti::mpi
