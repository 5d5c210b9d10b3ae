#include "api/nccl/launch.hpp"

#include <algorithm>
#include <cstring>
#include <list>

#include "api/cuda/host.hpp"
#include "api/nccl/numbers.hpp"
#include "base/folded.hpp"
#include "exec/collective_note.hpp"
#include "exec/gpu_messages.hpp"
#include "exec/run.hpp"
#include "os/folding.hpp"

namespace tutti::nccl {
namespace {

kernel::Address address_in_rank(const void* pointer) {
  return reinterpret_cast<kernel::Address>(pointer);
}

// A schedule without data may take short cuts, so all members must do alike. The first decides, by
// its own buffers. The shared number counts those that have yet to ask, and its sign is the answer.
bool moves_data(const Transfer& transfer) {
  if (os::fold_from == SIZE_MAX) return true;
  mpi::Job& job = cuda::host->job;
  const CallNote& note = transfer.note;
  const std::uint64_t key =
      std::uint64_t{kernel::collective_context(note.context)} << 32 | note.sequence;
  std::int64_t left = job.shared_number(key);
  if (left == 0) {
    const bool is_real =
        !is_folded(address_in_rank(transfer.from)) && !is_folded(address_in_rank(transfer.to));
    left = is_real ? note.members : -note.members;
  }
  job.set_shared_number(key, left > 0 ? left - 1 : left + 1);
  return left > 0;
}

// One GPU's part in one collective.
class CollectiveRun {
 public:
  // Throws InputError if no algorithm may take the call.
  CollectiveRun(const Transfer& transfer, std::int32_t sequence)
      : transfer_(transfer),
        call_(transfer.call()),
        channel_(transfer.comm->team->channel(sequence)),
        plan_(executor().plan_on_gpus(call_)),
        reducer_(transfer.type(), transfer.reduces() ? transfer.op() : ncclSum),
        has_data_(moves_data(transfer)) {}

  kernel::RequestId start() {
    exec::Operands operands{address_in_rank(transfer_.from), address_in_rank(transfer_.to),
                            &reducer_};
    if (has_data_) prepare(operands);
    run_.emplace(executor(), call_, plan_.schedule(call_), channel_,
                 has_data_ ? &operands : nullptr);
    if (call_.peers.me() == 0) executor().count_call(plan_, call_);
    exec::note_collective(cuda::port(), plan_, call_, channel_);
    return run_->start();
  }

  void conclude() {
    if (has_data_ && is_average() && is_integer(transfer_.type()) && bytes_of(call_.output) > 0)
      divide(transfer_.type(), cuda::locate(transfer_.to), call_.output.count(), members());
  }

 private:
  static exec::Executor& executor() { return cuda::host->job.executor(); }

  int members() const { return call_.peers.size(); }
  bool is_average() const { return transfer_.op() == ncclAvg; }
  std::size_t bytes_of(const coll::Blocks& blocks) const {
    return blocks.count() * call_.unit_bytes;
  }

  // Only in an all-reduce or an all-gather may a schedule's input lie in its output.
  bool would_lose_input(const exec::Operands& operands) const {
    using enum coll::Collective;
    if (call_.collective == allreduce && operands.input == operands.output) return false;
    const std::size_t bytes = bytes_of(call_.input);
    if (call_.collective == allgather &&
        operands.input == operands.output + call_.peers.me() * bytes)
      return false;
    return operands.input < operands.output + bytes_of(call_.output) &&
           operands.output < operands.input + bytes;
  }

  void prepare(exec::Operands& operands) {
    if (call_.collective == coll::Collective::bcast) {
      operands.output_is_final = call_.peers.me() == call_.root;
      if (operands.output_is_final && transfer_.from != transfer_.to)
        std::memmove(cuda::locate(transfer_.to), cuda::locate(transfer_.from),
                     transfer_.note.bytes);
      return;
    }
    const bool divides = is_average() && !is_integer(transfer_.type());
    const bool scales = transfer_.op() == scaled_sum;
    if (!divides && !scales && !would_lose_input(operands)) return;

    const std::byte* const input = cuda::locate(transfer_.from);
    copy_of_input_.assign(input, input + bytes_of(call_.input));
    operands.input = address_in_rank(copy_of_input_.data());
    if (divides) divide(transfer_.type(), copy_of_input_.data(), call_.input.count(), members());
    if (scales) {
      const Factor& factor = transfer_.factor;
      scale(transfer_.type(), copy_of_input_.data(), call_.input.count(),
            factor.on_device ? cuda::locate(factor.on_device) : factor.value.data());
    }
  }

  const Transfer& transfer_;
  coll::Call call_;
  exec::Channel channel_;
  const coll::Plan& plan_;
  Reducer reducer_;
  bool has_data_;
  std::vector<std::byte> copy_of_input_;
  std::optional<exec::Run> run_;
};

kernel::RequestId post_message(const Transfer& transfer) {
  const CallNote& note = transfer.note;
  const exec::Channel channel = transfer.comm->team->channel(0);
  if (note.kind == Kind::receive) {
    return cuda::port().post(exec::gpu_receive(channel, note.peer, note.member,
                                               {address_in_rank(transfer.to), note.bytes}));
  }
  return cuda::port().post(exec::gpu_send(channel, note.members, note.member, note.peer,
                                          {address_in_rank(transfer.from), note.bytes}));
}

class Launch final : public cuda::Operation {
 public:
  Launch(std::vector<Transfer> transfers, std::uint64_t& last_id)
      : transfers_(std::move(transfers)) {
    for (Transfer& transfer : transfers_) {
      Communicator& comm = *transfer.comm;
      CallNote& note = transfer.note;
      note.id = ++last_id;
      note.sequence = (note.kind == Kind::collective ? comm.collectives
                       : note.kind == Kind::send     ? comm.sends[note.peer]
                                                     : comm.receives[note.peer])++;
      listener->note_nccl_call(note, Stage::queued);
      if (note.kind == Kind::collective) collectives_.emplace_back(transfer, note.sequence);
    }
  }

  void take_step(int step, Requests& awaited) override {
    const auto is_aborted = [](const Transfer& transfer) { return transfer.comm->is_aborted; };
    if (step == 0 && std::ranges::any_of(transfers_, is_aborted)) return tell(Stage::ended);
    if (step == 0) start();

    // A collective's run includes the start of the kernel.
    if (step == 0 && collectives_.size() < transfers_.size()) {
      const Communicator& comm = *transfers_.front().comm;
      awaited.push_back(cuda::port().post(
          exec::gpu_pause(comm.team->world_rank(comm.member), cuda::host->costs.collective_start)));
    } else if (!std::exchange(has_posted_, true)) {
      awaited = std::move(runs_);
      for (const Transfer& transfer : transfers_) {
        if (transfer.note.kind != Kind::collective) awaited.push_back(post_message(transfer));
      }
    } else {
      std::ranges::for_each(collectives_, &CollectiveRun::conclude);
      tell(Stage::ended);
    }
  }

 private:
  void start() {
    tell(Stage::started);
    for (const Transfer& transfer : transfers_)
      transfer.comm->running = item->weak_from_this();
    for (CollectiveRun& collective : collectives_)
      runs_.push_back(collective.start());
  }

  void tell(Stage stage) const {
    for (const Transfer& transfer : transfers_)
      listener->note_nccl_call(transfer.note, stage);
  }

  std::vector<Transfer> transfers_;
  std::list<CollectiveRun> collectives_;
  Requests runs_;
  bool has_posted_ = false;
};

}  // namespace

coll::Call Transfer::call() const {
  coll::Call call = coll::sample_call(
      note.collective, note.members, note.member, note.peer, static_cast<coll::Count>(note.bytes),
      comm->team->surroundings(), static_cast<coll::Count>(size_of(type())));
  call.on_gpus = true;
  call.in_place = note.members == 1 && from == to;
  call.associative = !reduces() || is_integer(type());
  call.reducible_in_switch = !reduces() || is_reducible_in_switch(type(), op());
  return call;
}

cuda::Work launch(std::vector<Transfer> transfers, std::uint64_t& last_id) {
  cuda::Work work;
  for (const Transfer& transfer : transfers) {
    if (std::ranges::count(work.queues, transfer.comm->queue) == 0)
      work.queues.push_back(transfer.comm->queue);
  }
  work.make = [all = std::move(transfers), &last_id] {
    return std::make_unique<Launch>(all, last_id);
  };
  return work;
}

}  // namespace tutti::nccl
