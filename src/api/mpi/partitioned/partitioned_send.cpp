#include <vector>

#include "api/mpi/announcer.hpp"
#include "api/mpi/packing_time.hpp"
#include "api/mpi/partitioned/handshake.hpp"
#include "api/mpi/partitioned/partitioned.hpp"

namespace tutti::mpi {
namespace {

class PartitionedSend final : public Request, kernel::ProgressTask {
 public:
  PartitionedSend(Communicator& comm, const Outgoing& out, int partitions)
      : Request(comm, true),
        out_(out),
        type_(out.type),
        handshake_{port().new_context(), partitions, out.type.bytes(out.count)} {
    checked_product(partitions, handshake_.bytes_each);
    if (out.peer == proc_null) return;
    port().release(port().post(kernel::Send{
        .to = comm.world_rank(out.peer),
        .envelope = handshake_envelope(comm, comm.rank(), out.tag),
        .data = region_of(handshake_),
        .signature = signature_of(out.type, out.count * partitions),
        .mode = SendMode::buffered,
        .control = true,
    }));
  }

  bool sends() const override { return true; }

  void mark_ready(int partition) {
    if (!active()) fail(ErrorClass::request, "the request is inactive: call MPI_Start first");
    check_partition(partition, handshake_.partitions);
    if (ready_[partition]) fail(ErrorClass::arg, "partition {} is ready already", partition);
    ready_[partition] = true;
    --unready_;
    if (out_.peer != proc_null) post(partition);
    finish_if_all_are_ready();
  }

 private:
  kernel::Port& port() const { return communicator().process().port(); }

  void post(int partition) {
    const std::byte* first = displaced(out_.buffer, partition * out_.count * type_->extent());
    if (is_strict(communicator())) borrow({.read = {first, out_.count, *type_}});
    charge_packing(communicator().process(), *type_, type_->bytes(out_.count));
    messages_.push_back(port().post(kernel::Send{
        .to = communicator().world_rank(out_.peer),
        .envelope = {handshake_.context, communicator().rank(), partition},
        .data = buffers_.emplace_back(first, out_.count, *type_).region(),
    }));
  }

  void begin() override {
    ready_.assign(handshake_.partitions, false);
    unready_ = handshake_.partitions;
    await(port().open());
    finish_if_all_are_ready();
  }

  void finish_if_all_are_ready() {
    if (unready_ > 0) return;
    if (trace::Announcer* const announcer = announcer_of(communicator()))
      announcer->join(id(), messages_);
    if (!port().watch(messages_, token())) resume();
  }

  bool runs_program_code() const override { return false; }

  void resume() override {
    for (const kernel::RequestId message : messages_) {
      port().release(message);
    }
    messages_.clear();
    buffers_.clear();
    port().close(id());
  }

  Outgoing out_;
  TypeRef type_;
  Handshake handshake_;
  std::vector<bool> ready_;
  int unready_ = 0;
  std::vector<SendBuffer> buffers_;
  std::vector<kernel::RequestId> messages_;
};

PartitionedSend& as_partitioned_send(Request& request) {
  auto* send = dynamic_cast<PartitionedSend*>(&request);
  if (!send) fail(ErrorClass::request, "the request must come from MPI_Psend_init");
  return *send;
}

}  // namespace

Ref<Request> partitioned_send(Communicator& comm, const Outgoing& out, int partitions) {
  return make_ref<PartitionedSend>(comm, out, partitions);
}

void mark_ready(Request& send, int first, int last) {
  PartitionedSend& partitioned = as_partitioned_send(send);
  for (int partition = first; partition <= last; ++partition) {
    partitioned.mark_ready(partition);
  }
}

void mark_ready(Request& send, std::span<const int> partitions) {
  PartitionedSend& partitioned = as_partitioned_send(send);
  for (const int partition : partitions) {
    partitioned.mark_ready(partition);
  }
}

}  // namespace tutti::mpi
