#include "api/mpi/p2p/attached_buffer.hpp"

#include <utility>

#include "api/mpi/announcer.hpp"
#include "api/mpi/comm/details.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/p2p/completion.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

struct Attachments {
  std::int64_t count = 0;
};

class BufferFlush final : public Request {
 public:
  explicit BufferFlush(BufferOwner owner) : Request(owner.blamed, false) {
    if (owner.buffer) {
      await(owner.buffer->start_flush());
      if (trace::Announcer* const announcer = announcer_of(communicator()))
        announcer->drain(id(), owner.buffer->number());
    } else {
      complete_now();
    }
  }
};

}  // namespace

void AttachedBuffer::check_room(std::int64_t bytes) const {
  if (space_.unlimited || bytes <= space_.bytes - taken_) return;
  fail(ErrorClass::buffer,
       "the attached buffer has {} bytes, of which messages not yet delivered take {}: this one "
       "needs {} + MPI_BSEND_OVERHEAD",
       space_.bytes, taken_, bytes);
}

AttachedBuffer::Ticket AttachedBuffer::take(std::int64_t bytes) {
  taken_ += bytes;
  held_.insert(next_ticket_);
  return next_ticket_++;
}

void AttachedBuffer::give_back(Ticket ticket, std::int64_t bytes) {
  taken_ -= bytes;
  held_.erase(ticket);
  end_flushes();
}

kernel::RequestId AttachedBuffer::start_flush() {
  const kernel::RequestId request = port_.open();
  flushes_.push_back({next_ticket_, request});
  end_flushes();
  return request;
}

void AttachedBuffer::end_flushes() {
  const Ticket oldest = held_.empty() ? next_ticket_ : *held_.begin();
  for (; !flushes_.empty() && flushes_.front().until <= oldest; flushes_.pop_front()) {
    port_.close(flushes_.front().request);
  }
}

BufferOwner::BufferOwner(Communicator& comm) : blamed(comm), buffer(comm.details().buffer) {}

BufferOwner::BufferOwner(Process& process)
    : blamed(error_communicator(process)), buffer(process.local<Ref<AttachedBuffer>>()) {}

void attach_buffer(BufferOwner owner, BufferSpace space) {
  if (owner.buffer && owner.buffer->space().address) {
    fail(ErrorClass::buffer, "a buffer is already attached: detach it first");
  }
  if (!space.address && space.bytes > 0) fail(ErrorClass::buffer, "the buffer is null");
  Process& process = owner.blamed.process();
  owner.buffer =
      make_ref<AttachedBuffer>(process.port(), space, ++process.local<Attachments>().count);
}

BufferSpace detach_buffer(BufferOwner owner) {
  flush_buffer(owner);
  const Ref<AttachedBuffer> buffer = std::exchange(owner.buffer, {});
  return buffer ? buffer->space() : BufferSpace();
}

void flush_buffer(BufferOwner owner) {
  wait(owner.blamed.process().port(), start_buffer_flush(owner).get());
}

Ref<Request> start_buffer_flush(BufferOwner owner) {
  return make_ref<BufferFlush>(owner);
}

AttachedBuffer& buffer_for(Communicator& comm) {
  for (const Communicator* owner = &comm; owner; owner = session_of(*owner)) {
    const CommunicatorDetails* details = owner->find_details();
    if (details && details->buffer) return *details->buffer;
  }
  const Ref<AttachedBuffer>& buffer = BufferOwner(comm.process()).buffer;
  if (!buffer) fail(ErrorClass::buffer, "no buffer is attached: call MPI_Buffer_attach first");
  return *buffer;
}

}  // namespace tutti::mpi
