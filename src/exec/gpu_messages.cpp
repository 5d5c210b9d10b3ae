#include "exec/gpu_messages.hpp"

#include "coll/nccl/channels.hpp"

namespace tutti::exec {
namespace {

coll::Schedule after_start(coll::step::Stream start, coll::Schedule schedule) {
  co_yield start;
  co_yield coll::wait_all();
  co_yield std::move(schedule);
}

kernel::Envelope envelope_between(const Channel& channel, int from, int to) {
  return {channel.context & ~kernel::ContextId{1}, from, channel.gpus[to]};
}

}  // namespace

// Elsewhere a GPU copies and reduces as it receives, but one that is alone has only its copy to do.
coll::Schedule in_kernel(const coll::Call& call, coll::Schedule schedule) {
  const coll::Count copied = call.peers.size() == 1 && !call.in_place ? call.input.count() : 0;
  return after_start({call.peers.me(), copied, true}, std::move(schedule));
}

kernel::SendMode gpu_send_mode(std::uint64_t bytes) {
  constexpr std::uint64_t buffered_at_most = 32 << 10;
  return bytes <= buffered_at_most ? kernel::SendMode::buffered : kernel::SendMode::synchronous;
}

kernel::Send gpu_send(const Channel& channel, int size, int from, int to, kernel::Region data) {
  return {.to = channel.members->world_rank(to),
          .envelope = envelope_between(channel, from, to),
          .data = data,
          .mode = gpu_send_mode(data.bytes),
          .steady = true,
          .offloaded = true,
          .gpus = {channel.gpus[from], channel.gpus[to]},
          .manner = coll::nccl::point_to_point(static_cast<coll::Count>(data.bytes), size)};
}

kernel::Receive gpu_receive(const Channel& channel, int from, int to, kernel::Region data) {
  return {.envelope = envelope_between(channel, from, to),
          .data = data,
          .from = channel.members->world_rank(from),
          .offloaded = true};
}

kernel::Send gpu_pause(kernel::Rank rank, sim::Time duration) {
  return {.to = rank, .offloaded = true, .alone = true, .pause = duration};
}

kernel::Send gpu_copy(kernel::Rank rank, kernel::GpuEnds ends, std::uint64_t bytes) {
  return {.to = rank, .data = {0, bytes}, .offloaded = true, .gpus = ends, .alone = true};
}

}  // namespace tutti::exec
