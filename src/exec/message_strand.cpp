#include "exec/message_strand.hpp"

#include <algorithm>

#include "base/prefetch.hpp"
#include "exec/gpu_messages.hpp"
#include "exec/run.hpp"

namespace tutti::exec {

void MessageStrand::start(const coll::step::Message& message) {
  const Channel& channel = run_.channel_;
  const Workspace& workspace = run_.workspace_;

  Posted& posted = posted_.emplace_back();
  posted.pending = true;
  posted.receives = message.direction == coll::step::Direction::receive;
  posted.bytes = workspace.bytes(message.data.count());
  const coll::Buffer data = stage(message, posted);
  if (posted.receives) {
    const bool in_world = channel.context == kernel::collective_context(kernel::world_context);
    posted.request = run_.port_.post(kernel::Receive{
        .envelope = {channel.context, message.rank, channel.tag(lane(), run_.rank_)},
        .data = workspace.to_write(data),
        .from = in_world ? kernel::unknown_rank : channel.members->world_rank(message.rank),
        .offloaded = !channel.gpus.empty()});
  } else {
    kernel::Send send{.to = channel.members->world_rank(message.rank),
                      .envelope = {channel.context, run_.rank_, channel.tag(lane(), message.rank)},
                      .data = workspace.to_read(data),
                      .padding = workspace.bytes(message.padding),
                      .footprint = run_.footprint_,
                      .blocking = is_blocking(),
                      .control = channel.control,
                      .steady = true,
                      .leads = keeps_order()};
    if (!channel.gpus.empty() && carry_.last_chunk < 0) {
      send.control = send.instant = send.offloaded = true;
    } else if (!channel.gpus.empty()) {
      put_on_gpus(send, message.rank);
      const coll::Count units = data.count + message.padding;
      send.streamed = workspace.bytes(units - std::min(units, carry_.last_chunk));
      send.mode = gpu_send_mode(workspace.bytes(units) - send.streamed);
    }
    posted.request = run_.port_.post(send);
  }
}

bool MessageStrand::set_carry(coll::step::Carry carry) {
  carry_ = carry;
  return !run_.channel_.gpus.empty() && !run_.workspace_.has_data();
}

bool MessageStrand::start_stream(coll::step::Stream stream) {
  const Channel& channel = run_.channel_;
  if (channel.gpus.empty() || (stream.count <= 0 && !stream.starts_kernel)) return false;
  kernel::Send send{.to = channel.members->world_rank(stream.rank),
                    .data = {0, run_.workspace_.bytes(stream.count)},
                    .alone = true};
  put_on_gpus(send, stream.rank);
  if (stream.starts_kernel) send.manner = {GpuProtocol::launch};
  posted_.push_back({.request = run_.port_.post(send), .pending = true});
  return true;
}

void MessageStrand::put_on_gpus(kernel::Send& send, int receiver) const {
  send.offloaded = true;
  send.gpus = {run_.channel_.gpus[run_.rank_], run_.channel_.gpus[receiver]};
  send.manner = carry_.manner;
}

// A GPU copies and reduces as it receives, and takes none of its rank's time.
void MessageStrand::charge(kernel::Handling handling) const {
  if (run_.channel_.gpus.empty()) run_.port_.charge(handling);
}

coll::Buffer MessageStrand::stage(const coll::step::Message& message, Posted& posted) {
  Workspace& workspace = run_.workspace_;
  const std::span<const coll::Buffer> pieces = message.data.buffers();
  if (pieces.size() == 1) return pieces.front();
  if (pieces.size() > 1)
    charge({.copied = posted.bytes, .blocks = pieces.size(), .footprint = run_.footprint_});
  if (pieces.empty() || !workspace.has_data()) return {.count = message.data.count()};

  const coll::Buffer buffer = workspace.allocate(message.data.count());
  posted.staging = std::make_unique<Staging>(Staging{buffer});
  if (posted.receives)
    posted.staging->destination = message.data;
  else
    workspace.copy(message.data, buffer);
  return buffer;
}

bool MessageStrand::settle(coll::step::Wait wait) {
  if (watching_) return false;
  const coll::Ticket first = std::max(wait.first, first_pending_);
  if (first >= wait.last) return true;
  const std::span<Posted> messages(&posted_[first - first_ticket_], wait.last - first);

  auto& [awaited, outcomes] = run_.executor_.wait_lists();
  awaited.clear();
  for (const Posted& posted : messages) {
    if (posted.pending) awaited.push_back(posted.request);
  }
  watching_ = run_.port_.watch(awaited, run_.channel_.gpus.empty() ? token() : gpu_token());
  if (watching_) return false;

  outcomes.resize(awaited.size());
  run_.port_.finish(awaited, outcomes);
  auto outcome = outcomes.begin();
  for (Posted& posted : messages) {
    if (posted.pending) conclude(posted, *outcome++);
  }
  forget_concluded();
  return true;
}

void MessageStrand::conclude(Posted& posted, const kernel::Outcome& outcome) {
  posted.pending = false;
  if (posted.receives && outcome.bytes > posted.bytes && !run_.truncation_)
    run_.truncation_ = Truncation{outcome.source, outcome.bytes, posted.bytes};
  if (!posted.staging) return;
  run_.workspace_.copy(posted.staging->buffer, posted.staging->destination);
  run_.workspace_.free(posted.staging->buffer);
}

void MessageStrand::forget_concluded() {
  const auto pending = std::find_if(posted_.begin() + (first_pending_ - first_ticket_),
                                    posted_.end(), [](const Posted& one) { return one.pending; });
  const coll::Ticket concluded = pending - posted_.begin();
  first_pending_ = first_ticket_ + concluded;
  if (concluded < posted_.end() - pending) return;  // not yet worth moving the rest
  posted_.erase(posted_.begin(), pending);
  first_ticket_ = first_pending_;
}

void MessageStrand::resume() {
  prefetch();
  watching_ = false;
  run_.advance();
}

bool MessageStrand::runs_program_code() const {
  return run_.calls_user_op_;
}

void MessageStrand::prefetch() const {
  constexpr std::size_t usual_frame = 384;
  prefetch_bytes(running_frame(), usual_frame);
  run_.workspace_.prefetch();
}

void MessageStrand::perform(const coll::step::Copy& copy) {
  charge({.copied = run_.workspace_.bytes(copy.from.count()),
          .blocks = std::max(copy.from.buffers().size(), copy.to.buffers().size()),
          .footprint = run_.footprint_});
  run_.workspace_.copy(copy.from, copy.to);
}

void MessageStrand::perform(const coll::step::Combine& combine) {
  charge({.reduced = run_.workspace_.bytes(combine.operand.count()), .footprint = run_.footprint_});
  run_.workspace_.combine(combine);
}

coll::Area MessageStrand::new_area(coll::Count count) {
  charge({.allocated = run_.workspace_.bytes(count)});
  return run_.workspace_.allocate(count).area;
}

void MessageStrand::note_round(coll::Repetition& loop) {
  if (RoundSkipper* const skipper = run_.executor_.skipper()) skipper->note_round(loop, lane());
}

std::unique_ptr<coll::Strand> MessageStrand::branch(coll::Schedule schedule, int lane) {
  return std::make_unique<MessageStrand>(run_, std::move(schedule), lane);
}

}  // namespace tutti::exec
