#include "api/mpi/p2p/nonblocking.hpp"

#include <vector>

#include "api/mpi/announcer.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/recycled.hpp"

namespace tutti::mpi {
namespace {

class MessageRequest : public Request {
 public:
  using Request::Request;

  void cancel() override {
    if (!active()) fail(ErrorClass::request, "the request is inactive: start it first");
    if (pending()) communicator().process().port().cancel(id());
  }
};

class Sending : public MessageRequest {
 public:
  bool sends() const override { return true; }
  Status status() override { return {.cancelled = cancelled_}; }

 protected:
  Sending(Communicator& comm, bool persistent) : MessageRequest(comm, persistent) {}

  void post(const Outgoing& out, SendMode mode) {
    if (out.peer == proc_null) return complete_now();
    if (is_strict(communicator())) borrow_buffer(out);
    post(SendBuffer(out.buffer, out.count, out.type), out, mode);
  }

  void post(SendBuffer buffer, const Outgoing& out, SendMode mode) {
    buffer_ = std::move(buffer);
    const kernel::RequestId posted =
        post_send(communicator(), buffer_.region(), out, mode, /*blocking=*/persistent());
    await(posted, communicator().process().port().peek(posted).has_value());
  }

 private:
  [[gnu::cold, gnu::noinline]] void borrow_buffer(const Outgoing& out) {
    borrow({.read = {out.buffer, out.count, out.type}});
  }

  void on_complete(const kernel::Outcome& outcome) override { cancelled_ = outcome.cancelled; }

  bool cancelled_ = false;
  SendBuffer buffer_;
};

class Receiving : public MessageRequest {
 public:
  Status status() override { return status_; }

 protected:
  Receiving(Communicator& comm, const Datatype& type, bool persistent)
      : MessageRequest(comm, persistent), type_(type) {}

  void post(const Incoming& in) {
    if (in.peer == proc_null) return complete_now();
    buffer_ = is_strict(communicator()) ? borrowed_buffer(in)
                                        : ReceiveBuffer(in.buffer, in.count, in.type);
    await(post_receive(communicator(), buffer_.region(), in.peer, in.tag));
  }

 private:
  [[gnu::cold, gnu::noinline]] ReceiveBuffer borrowed_buffer(const Incoming& in) {
    if (borrow({.written = {in.buffer, in.count, in.type}}).guards_writes())
      return ReceiveBuffer::staged(in.buffer, in.count, in.type);
    return {in.buffer, in.count, in.type};
  }

  void on_complete(const kernel::Outcome& outcome) override {
    status_ = deliver(buffer_, *type_, outcome, communicator());
  }

  TypeRef type_;
  ReceiveBuffer buffer_;
  Status status_ = from_nobody;
};

class SingleSend final : public Sending, public Recycled<SingleSend> {
 public:
  SingleSend(Communicator& comm, const Outgoing& out, SendMode mode) : Sending(comm, false) {
    post(out, mode);
  }
};

// Its buffer is free at once.
class CopiedSend final : public Sending {
 public:
  CopiedSend(Communicator& comm, const Outgoing& out) : Sending(comm, false) {
    if (out.peer == proc_null) {
      complete_now();
    } else {
      post(SendBuffer::copy_of(out.buffer, out.count, out.type), out, SendMode::standard);
    }
  }
};

class SingleReceive final : public Receiving, public Recycled<SingleReceive> {
 public:
  SingleReceive(Communicator& comm, const Incoming& in) : Receiving(comm, in.type, false) {
    post(in);
  }
};

class PersistentSend final : public Sending {
 public:
  PersistentSend(Communicator& comm, const Outgoing& out, SendMode mode)
      : Sending(comm, true), out_(out), type_(out.type), mode_(mode) {}

 private:
  void begin() override { post(out_, mode_); }

  Outgoing out_;
  TypeRef type_;
  SendMode mode_;
};

class PersistentReceive final : public Receiving {
 public:
  PersistentReceive(Communicator& comm, const Incoming& in)
      : Receiving(comm, in.type, true), in_(in) {}

 private:
  void begin() override { post(in_); }

  Incoming in_;
};

// A send and a receive behind one request.
class Exchange final : public Request, kernel::ProgressTask {
 public:
  Exchange(Communicator& comm, Ref<Request> send, const Incoming& in)
      : Request(comm, false), send_(std::move(send)), receive_(start_receive(comm, in)) {
    await(port().open());
    std::vector<kernel::RequestId> ids;
    for (const Request* part : {send_.get(), receive_.get()}) {
      if (part->pending()) ids.push_back(part->id());
    }
    if (trace::Announcer* const announcer = announcer_of(comm)) announcer->defer(id(), ids);
    if (!port().watch(ids, token())) resume();
  }

  bool sends() const override { return true; }
  Status status() override { return receive_->status(); }

 private:
  kernel::Port& port() const { return communicator().process().port(); }

  // Collecting the receive may unpack it.
  void resume() override {
    trace::Announcer* const announcer = announcer_of(communicator());
    if (announcer) announcer->resume(id());
    for (Request* part : {send_.get(), receive_.get()}) {
      if (part->pending()) part->collect();
    }
    if (announcer) announcer->join(id(), {});
    port().close(id());
  }

  Ref<Request> send_;
  Ref<Request> receive_;
};

}  // namespace

Ref<Request> start_send(Communicator& comm, const Outgoing& out, SendMode mode) {
  return make_ref<SingleSend>(comm, out, mode);
}

Ref<Request> start_receive(Communicator& comm, const Incoming& in) {
  return make_ref<SingleReceive>(comm, in);
}

Ref<Request> persistent_send(Communicator& comm, const Outgoing& out, SendMode mode) {
  return make_ref<PersistentSend>(comm, out, mode);
}

Ref<Request> persistent_receive(Communicator& comm, const Incoming& in) {
  return make_ref<PersistentReceive>(comm, in);
}

Ref<Request> start_send_and_receive(Communicator& comm, const Outgoing& out, const Incoming& in) {
  return make_ref<Exchange>(comm, start_send(comm, out, SendMode::standard), in);
}

Ref<Request> start_send_and_replace(Communicator& comm, const Incoming& in, int to, int send_tag) {
  const Outgoing out{in.buffer, in.count, in.type, to, send_tag};
  return make_ref<Exchange>(comm, make_ref<CopiedSend>(comm, out), in);
}

}  // namespace tutti::mpi
