#include <algorithm>
#include <memory>
#include <vector>

#include "api/mpi/announcer.hpp"
#include "api/mpi/p2p/freed_requests.hpp"
#include "api/mpi/packing_time.hpp"
#include "api/mpi/partitioned/handshake.hpp"
#include "api/mpi/partitioned/partitioned.hpp"

namespace tutti::mpi {
namespace {

// A request of its own, so that it can outlive a receive that is freed before it was ever started.
class HandshakeReceive final : public Request {
 public:
  HandshakeReceive(Communicator& comm, int source, int tag) : Request(comm, false) {
    await(comm.process().port().post(
        kernel::Receive{.envelope = handshake_envelope(comm, source, tag),
                        .data = region_of(handshake),
                        .from = comm.world_source(source)}));
  }

  Handshake handshake;
  Signature signature = any_type;  // of the whole message

 private:
  void on_complete(const kernel::Outcome& outcome) override { signature = outcome.signature; }
};

// The two sides may cut the message differently. It is received in the sender's partitions, and
// unpacked, if it has to be, in the receiver's.
class PartitionedReceive final : public Request, kernel::ProgressTask {
 public:
  PartitionedReceive(Communicator& comm, const Incoming& in, int partitions)
      : Request(comm, true),
        in_(in),
        type_(in.type),
        partitions_(partitions),
        bytes_each_(in.type.bytes(in.count)),
        room_(checked_product(partitions, bytes_each_)) {
    if (in.peer == proc_null) return;
    if (const auto offset = in.type.offset_if_in_one_piece(checked_product(partitions, in.count))) {
      landing_ = displaced(in.buffer, *offset);
    } else {
      packed_ = std::make_unique_for_overwrite<std::byte[]>(room_);
      landing_ = packed_.get();
    }
    sender_ = make_ref<HandshakeReceive>(comm, in.peer, in.tag);
  }

  ~PartitionedReceive() override {
    if (sender_) free_request(*sender_);
  }

  Status status() override {
    if (!sender_) return from_nobody;
    Status status = status_of({in_.peer, in_.tag, static_cast<std::uint64_t>(sent_bytes())}, room_);
    check_types(status, sender_->signature, *type_, communicator().process().job());
    return status;
  }

  bool has_arrived(int partition) {
    check_partition(partition, partitions_);
    if (!pending()) return true;
    // One poll, of what the partition still lacks. ProgressTasks may run meanwhile.
    port().test(stand_in_for(partition));
    if (!lacks(partition)) unpack(partition);
    return !lacks(partition);
  }

 private:
  enum class Stage : std::uint8_t { handshake, transfer, done };

  kernel::Port& port() const { return communicator().process().port(); }
  const Handshake& handshake() const { return sender_->handshake; }
  std::int64_t sent_bytes() const { return handshake().partitions * handshake().bytes_each; }

  void begin() override {
    if (!sender_) return complete_now();
    // There is no loan, as the program may use each partition once it has arrived.
    if (is_strict(communicator()))
      check_receive_buffer(communicator().process(), in_.buffer, partitions_ * in_.count, *type_);
    await(port().open());
    stage_ = Stage::handshake;
    unpacked_.assign(packed_ ? partitions_ : 0, false);
    const kernel::RequestId greeting = sender_->id();
    if (!sender_->pending()) return resume();
    if (trace::Announcer* const announcer = announcer_of(communicator()))
      announcer->defer(id(), {&greeting, 1});
    if (!port().watch({&greeting, 1}, token())) resume();
  }

  bool runs_program_code() const override { return false; }

  void resume() override {
    if (stage_ == Stage::handshake) {
      trace::Announcer* const announcer = announcer_of(communicator());
      if (announcer && sender_->pending()) announcer->resume(id());
      if (sender_->pending()) sender_->collect();
      post_receives();
      if (announcer) announcer->join(id(), messages_);
      stage_ = Stage::transfer;
      if (port().watch(messages_, token())) return;
    }
    stage_ = Stage::done;
    port().close(id());
  }

  void post_receives() {
    for (int partition = 0; partition < handshake().partitions; ++partition) {
      const std::int64_t start = std::min(partition * handshake().bytes_each, room_);
      const auto bytes =
          static_cast<std::uint64_t>(std::min(handshake().bytes_each, room_ - start));
      messages_.push_back(port().post(kernel::Receive{
          .envelope = {handshake().context, in_.peer, partition},
          .data = {reinterpret_cast<kernel::Address>(landing_ + start), bytes},
          .from = communicator().world_source(in_.peer),
      }));
    }
  }

  void on_complete(const kernel::Outcome& /*outcome*/) override {
    for (const kernel::RequestId message : messages_) {
      port().release(message);
    }
    messages_.clear();
    for (int partition = 0; partition < std::ssize(unpacked_); ++partition) {
      unpack(partition);
    }
  }

  // The sender's partitions that hold some of this one.
  std::span<const kernel::RequestId> messages_of(int partition) const {
    const std::int64_t start = std::min(partition * bytes_each_, sent_bytes());
    const std::int64_t end = std::min(start + bytes_each_, sent_bytes());
    if (start == end) return messages_;
    const std::int64_t first = start / handshake().bytes_each;
    const std::int64_t last = (end - 1) / handshake().bytes_each;
    return std::span(messages_).subspan(first, last - first + 1);
  }

  // A request that is pending, unless the partition has arrived.
  kernel::RequestId stand_in_for(int partition) const {
    if (stage_ != Stage::transfer) return id();
    const std::span<const kernel::RequestId> messages = messages_of(partition);
    const auto missing =
        std::ranges::find_if(messages, [&](auto each) { return !port().peek(each); });
    return missing == messages.end() ? messages.back() : *missing;
  }

  bool lacks(int partition) const { return pending() && !port().peek(stand_in_for(partition)); }

  void unpack(int partition) {
    if (!packed_ || unpacked_[partition]) return;
    unpacked_[partition] = true;
    const std::int64_t start = std::min(partition * bytes_each_, sent_bytes());
    charge_packing(communicator().process(), *type_, std::min(bytes_each_, sent_bytes() - start));
    type_->unpack(packed_.get() + start, sent_bytes() - start,
                  displaced(in_.buffer, partition * in_.count * type_->extent()), in_.count);
  }

  Incoming in_;
  TypeRef type_;
  int partitions_;
  std::int64_t bytes_each_;
  std::int64_t room_;
  std::unique_ptr<std::byte[]> packed_;  // unless the data are in one piece
  std::byte* landing_ = nullptr;
  Ref<HandshakeReceive> sender_;  // unless it is proc_null

  Stage stage_ = Stage::done;
  std::vector<kernel::RequestId> messages_;
  std::vector<bool> unpacked_;
};

}  // namespace

Ref<Request> partitioned_receive(Communicator& comm, const Incoming& in, int partitions) {
  return make_ref<PartitionedReceive>(comm, in, partitions);
}

bool has_arrived(Request& receive, int partition) {
  auto* partitioned = dynamic_cast<PartitionedReceive*>(&receive);
  if (!partitioned) fail(ErrorClass::request, "the request must come from MPI_Precv_init");
  return partitioned->has_arrived(partition);
}

}  // namespace tutti::mpi
