#include "kernel/overheads.hpp"

#include <algorithm>

namespace tutti::kernel {

sim::Time Overheads::busy_until_latest() const {
  return busy_until_.empty() ? 0 : std::ranges::max(busy_until_);
}

void Overheads::occupy(Rank rank, sim::Time now, sim::Time duration) {
  while (rank >= std::ssize(busy_until_))
    busy_until_.push_back(jitter());
  busy_until_[rank] = std::min(std::max(busy_until_[rank], now) + duration, sim::horizon + 1);
}

void Overheads::charge(Rank rank, sim::Time now, const Send& send, bool eager) {
  occupy(rank, now);
  const sim::Time began = busy_until_[rank];
  occupy(rank, now, cost_of(rank, send, eager));
  last_send_ = {rank, began, busy_until_[rank]};
}

sim::Time Overheads::cost_of(Rank rank, const Send& send, bool eager) const {
  const CallCosts& costs = protocol_.call_costs_of(rank);
  const std::uint64_t bytes = send.data.bytes + send.padding;
  if (send.instant || send.stored) return 0;
  if (!send.blocking || protocol_.transport) return time_for(costs.start_send, bytes);
  return eager || send.mode == SendMode::synchronous ? time_for(costs.send, bytes) : 0;
}

sim::Time Overheads::cost_of(Handling handling) const {
  const HandlingCosts& costs = protocol_.handling;
  return sim::from_seconds(costs.copy * static_cast<double>(handling.copied) +
                           costs.pack * static_cast<double>(handling.packed) +
                           costs.reduce * static_cast<double>(handling.reduced));
}

bool Overheads::hold(RequestId id, sim::Time now) {
  const Rank owner = requests_[id].owner;
  occupy(owner, now);
  sim::Time due = busy_until_[owner];

  // Real libraries post the receive of an exchange first, and so answer before they announce.
  const bool follows_send = last_send_.rank == owner && last_send_.ended == due;
  if (protocol_.transport && follows_send && requests_[id].kind == RequestKind::receive)
    due = last_send_.began;
  if (due <= now) return false;
  held_.push(due, id);
  return true;
}

void Overheads::note_arrival(RequestId receive, sim::Time time) {
  const auto index = static_cast<std::size_t>(receive);
  if (index >= arrivals_.size()) arrivals_.resize(2 * index + 1);
  arrivals_[index] = time;
}

void Overheads::collect(Rank rank, std::span<const RequestId> ids, sim::Time now) {
  collected_.clear();
  const bool has_idled = busy_until(rank) < now;
  for (const RequestId id : ids) {
    const Request& request = requests_[id];
    const bool received = request.kind == RequestKind::receive && !request.cancelled;
    const bool sender_waited = request.follower != no_request;
    if (received && !sender_waited && request.crosses_network())
      collected_.emplace_back(arrivals_[static_cast<std::size_t>(id)], request.data.bytes);
  }
  std::ranges::sort(collected_);
  for (const auto& [arrival, bytes] : collected_)
    occupy(rank, arrival, time_for(protocol_.call_costs_of(rank).receive, bytes));
  occupy(rank, now, has_idled ? jitter() : 0);
}

}  // namespace tutti::kernel
