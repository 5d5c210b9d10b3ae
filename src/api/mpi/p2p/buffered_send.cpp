#include "api/mpi/p2p/buffered_send.hpp"

#include "api/mpi/announcer.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/p2p/attached_buffer.hpp"
#include "api/mpi/p2p/completion.hpp"
#include "api/mpi/p2p/freed_requests.hpp"

namespace tutti::mpi {
namespace {

// The send of the copy.
class BufferedMessage final : public Request {
 public:
  BufferedMessage(Communicator& comm, const Outgoing& out, AttachedBuffer& buffer)
      : Request(comm, false),
        copy_(SendBuffer::copy_of(out.buffer, out.count, out.type)),
        bytes_(out.type.bytes(out.count)),
        buffer_(buffer),
        ticket_(buffer.take(bytes_)) {
    const kernel::RequestId posted = post_send(comm, copy_.region(), out, SendMode::standard);
    await(posted, comm.process().port().peek(posted).has_value());
    if (detached()) leave_buffer();
  }

  bool sends() const override { return true; }

 private:
  void on_complete(const kernel::Outcome& /*outcome*/) override {
    if (!detached()) leave_buffer();
  }
  void leave_buffer() { buffer_->give_back(ticket_, bytes_); }

  SendBuffer copy_;
  std::int64_t bytes_;
  Ref<AttachedBuffer> buffer_;
  AttachedBuffer::Ticket ticket_;
};

// The program's request, which never has to wait.
class BufferedSend final : public Request {
 public:
  BufferedSend(Communicator& comm, const Outgoing& out, bool persistent)
      : Request(comm, persistent), out_(out), type_(out.type) {
    if (!persistent) begin();
  }

  void cancel() override {
    if (!active()) fail(ErrorClass::request, "the request is inactive: start it first");
    if (!message_ || !message_->pending()) return;
    kernel::Port& port = communicator().process().port();
    port.cancel(message_->id());
    cancelled_ = port.peek(message_->id()).value_or(kernel::Outcome()).cancelled;
  }

  Status status() override { return {.cancelled = cancelled_}; }

 private:
  void begin() override {
    cancelled_ = false;
    if (out_.peer == proc_null) return complete_now();
    if (is_strict(communicator()))
      check_send_buffer(communicator().process(), out_.buffer, out_.count, out_.type);
    AttachedBuffer& buffer = buffer_for(communicator());
    buffer.check_room(out_.type.bytes(out_.count));
    message_ = make_ref<BufferedMessage>(communicator(), out_, buffer);
    if (trace::Announcer* const announcer = announcer_of(communicator()))
      announcer->free(message_->id(), true, buffer.number());
    // An eager message can be cancelled only while the kernel's request is held.
    if (message_->detached()) return await(message_->id(), true);
    free_request(*message_);
    complete_now();
  }

  void on_complete(const kernel::Outcome& /*outcome*/) override { message_ = {}; }

  Outgoing out_;
  TypeRef type_;
  Ref<Request> message_;
  bool cancelled_ = false;
};

}  // namespace

void buffered_send(Communicator& comm, const Outgoing& out) {
  wait(comm.process().port(), start_buffered_send(comm, out).get());
}

Ref<Request> start_buffered_send(Communicator& comm, const Outgoing& out) {
  return make_ref<BufferedSend>(comm, out, false);
}

Ref<Request> persistent_buffered_send(Communicator& comm, const Outgoing& out) {
  return make_ref<BufferedSend>(comm, out, true);
}

}  // namespace tutti::mpi
