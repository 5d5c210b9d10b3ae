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

double Overheads::uncached(Rank rank, std::uint64_t footprint) const {
  // Every cache holds this much, which spares short messages the search for their node.
  constexpr std::uint64_t always_cached = 32 << 10;
  if (!node_model_ || footprint <= always_cached) return 0;
  return node_model_->uncached(network_.platform().inside(places_.hosts[rank]), footprint);
}

// A message outside collectives is taken to have a receive buffer of its own size beside it.
void Overheads::locate(Request& request, const Send& send) const {
  request.between_nodes = !places_.share_node(request.owner, send.to);
  if (request.between_nodes) return;
  const double part = uncached(request.owner, std::max(send.footprint, 2 * request.size()));
  request.uncached = static_cast<std::uint8_t>(100 * part);
}

void Overheads::charge(const Request& request, sim::Time now, const Send& send) {
  const Rank rank = request.owner;
  occupy(rank, now);
  const sim::Time began = busy_until_[rank];
  occupy(rank, now, cost_of(request, send));

  // The order matters only where an answer can get stuck behind data.
  const bool stays_first = send.leads && !rules_.rdma && request.between_nodes && !request.complete;
  last_send_ = {rank, stays_first ? busy_until_[rank] : began, busy_until_[rank]};
}

sim::Time Overheads::cost_of(const Request& request, const Send& send) const {
  const CallCosts& costs = protocol_.call_costs_of(request.owner);
  const std::uint64_t bytes = request.size();
  if (send.instant || send.stored) return 0;
  if (protocol_.transport) {
    const WayCosts& way = way_of(request);
    const bool eager = request.complete || bytes < eager_limits_.between(request.owner, send.to);
    const double own = eager ? way.per_eager_byte * static_cast<double>(bytes) : way.rendezvous;
    return time_for(costs.start_send, bytes) + sim::from_seconds(way.at_each_end + own);
  }
  if (!send.blocking) return time_for(costs.start_send, bytes);
  return request.complete || send.mode == SendMode::synchronous ? time_for(costs.send, bytes) : 0;
}

void Overheads::charge(Rank rank, sim::Time now, Handling handling) {
  const HandlingCosts& costs = protocol_.handling;
  if (handling.starts_collective) {
    if (costs.collective > 0) occupy(rank, now, sim::from_seconds(costs.collective));
    return;
  }
  occupy(rank, now);
  if (!node_model_) return;
  const std::uint64_t bytes = handling.copied + handling.packed + handling.reduced;
  const double cold = uncached(rank, std::max(handling.footprint, 2 * bytes));
  const std::uint64_t fresh = handling.allocated >= costs.fresh_limit ? handling.allocated : 0;
  const double streaming = costs.copy * static_cast<double>(handling.copied) +
                           costs.reduce * static_cast<double>(handling.reduced);
  sim::Time duration = sim::from_seconds(streaming * node_model_->cache_factor(cold) +
                                         costs.pack * static_cast<double>(handling.packed) +
                                         costs.fresh * static_cast<double>(fresh) +
                                         costs.block * static_cast<double>(handling.blocks));
  if (cold > 0 && bytes > 0) {
    const sim::Time start = busy_until_[rank];
    const double from_memory = cold * static_cast<double>(bytes);
    duration =
        std::max(duration, network_.serve_copy(places_[rank], now, start, from_memory) - start);
  }
  occupy(rank, now, duration);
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

void Overheads::collect(Rank rank, std::span<const RequestId> ids, sim::Time now) {
  collected_.clear();
  const bool has_idled = busy_until(rank) < now;
  for (const RequestId id : ids) {
    const Request& request = requests_[id];
    const bool received = request.kind == RequestKind::receive && !request.cancelled;
    const bool sender_waited = request.follower != no_request;
    if (!received || sender_waited || request.on_gpus || !request.crosses_network()) continue;
    collected_.emplace_back(request.arrival,
                            time_for(protocol_.call_costs_of(rank).receive, request.data.bytes) +
                                sim::from_seconds(way_of(request).at_each_end));
  }
  std::ranges::sort(collected_);
  for (const auto& [arrival, cost] : collected_)
    occupy(rank, arrival, cost);
  occupy(rank, now, has_idled ? jitter() : 0);
}

}  // namespace tutti::kernel
