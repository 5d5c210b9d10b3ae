#include "kernel/eager_rendezvous.hpp"

#include <algorithm>
#include <span>

#include "base/prefetch.hpp"

namespace tutti::kernel {
namespace {

// The keys of the queues, beside the rank that must act.
constexpr Envelope until_return{.context = 1};

// A rank knows of its messages to itself at once, so they keep their order with those it copies.
bool goes_to_another(const Request& send) {
  return send.crosses_network() && send.owner != send.mailbox;
}

}  // namespace

EagerRendezvous::EagerRendezvous(const Agenda& agenda, Requests& requests, Matcher& matcher,
                                 network::Network& network, Places places, const Protocol& protocol)
    : agenda_(agenda),
      requests_(requests),
      matcher_(matcher),
      network_(network),
      places_(places),
      eager_limits_(protocol, places),
      rules_(protocol.transport.value_or(TransportRules{})),
      absences_(places.ranks()),
      next_injections_(std::ranges::max(places.hosts) + 1) {
  rules_.injection_gap /= network.platform().inside(0).nics;
}

EagerRendezvous::Parcel& EagerRendezvous::parcel_of(RequestId ticket) {
  const auto index = static_cast<std::size_t>(ticket);
  if (index >= parcels_.size()) parcels_.resize(index + index / 4 + 1);
  return parcels_[index];
}

Envelope EagerRendezvous::connection_of(const Parcel& parcel) const {
  const bool is_fetched = parcel.stage == Stage::data && !parcel.eager &&
                          (rules_.rdma || places_.share_node(parcel.sender, parcel.receiver));
  return {.source = parcel.to(), .tag = is_fetched ? 1 : 0};
}

Transport::Timing EagerRendezvous::timing_of(const Request& send) const {
  if (!send.crosses_network()) return Timing::after_match;
  const bool by_arrival = !by_arrival_.empty() && by_arrival_[send.mailbox];
  return by_arrival && goes_to_another(send) ? Timing::match_on_arrival : Timing::at_once;
}

// A short synchronous message is sent eagerly, although its sender waits for it to be received.
bool EagerRendezvous::is_rendezvous(const Request& send) const {
  return !send.complete && send.size() >= eager_limits_.between(send.owner, send.mailbox);
}

void EagerRendezvous::start(RequestId ticket, const Request& send, bool matched) {
  ++moving_;
  const Stage stage = is_rendezvous(send) ? Stage::announcement : Stage::data;
  const std::uint64_t first =
      stage == Stage::data ? send.size() : std::min(send.size(), rules_.first_fragment);
  parcel_of(ticket) = {send.owner, send.mailbox, send.size() - first,  first,        0,
                       stage,      matched,      stage == Stage::data, send.uncached};
  dispatch(ticket);
}

void EagerRendezvous::accept(RequestId ticket) {
  Parcel& parcel = parcel_of(ticket);
  parcel.accepted = true;
  if (parcel.stage != Stage::unanswered) return;
  ++moving_;
  go_on(ticket, Stage::answer);
}

bool EagerRendezvous::withdraw(RequestId ticket) {
  Parcel& parcel = parcel_of(ticket);
  parcel.withdrawn = true;
  parcel.unseen_send = no_request;
  return parcel.stage == Stage::unanswered;
}

// The unmatched sends so far are in the order of sending, and some are still on their way.
void EagerRendezvous::order_by_arrival(Rank mailbox) {
  by_arrival_.resize(places_.ranks());
  if (by_arrival_[mailbox]) return;
  by_arrival_[mailbox] = true;

  const auto seen_at = [this](RequestId id) {
    const Request& send = requests_[id];
    return goes_to_another(send) ? parcel_of(send.early_transfer).seen_at : 0;
  };
  std::vector<RequestId> sends = matcher_.sends_to(mailbox);
  std::ranges::stable_sort(sends, {}, seen_at);
  for (const RequestId send : sends) {
    matcher_.remove(send);
    if (seen_at(send) == sim::never)
      await_arrival(send);
    else
      matcher_.add(send);
  }
}

void EagerRendezvous::await_arrival(RequestId send_id) {
  Request& send = requests_[send_id];
  send.queued = send.unseen = true;
  parcel_of(send.early_transfer).unseen_send = send_id;
}

sim::Time EagerRendezvous::advance(sim::Time limit, std::vector<std::uint32_t>& arrived,
                                   std::vector<RequestId>& seen) {
  now_ = network_.advance(limit, arrived);
  for (const std::uint32_t ticket :
       std::span(arrived).first(std::min<std::size_t>(arrived.size(), 4))) {
    prefetch(parcels_[ticket]);
    prefetch(requests_[RequestId{ticket}]);
  }
  std::erase_if(arrived, [&](std::uint32_t ticket) { return !arrive(RequestId{ticket}, seen); });
  moving_ -= arrived.size();
  return now_;
}

// True if that was the message's last transfer.
bool EagerRendezvous::arrive(RequestId ticket, std::vector<RequestId>& seen) {
  Parcel& parcel = parcel_of(ticket);
  const RequestId next = queues_.remove(parcel.from(), connection_of(parcel), ticket);
  if (next != no_request) put_on_wire(next);

  if (parcel.seen_at == sim::never) {
    parcel.seen_at = now_;
    if (parcel.unseen_send != no_request) seen.push_back(parcel.unseen_send);
  }
  if (parcel.stage == Stage::data || parcel.withdrawn) return true;
  if (parcel.stage == Stage::answer && parcel.left == 0) return true;
  if (parcel.stage == Stage::answer) {
    go_on(ticket, Stage::data);
  } else if (parcel.accepted) {
    go_on(ticket, Stage::answer);
  } else {
    parcel.stage = Stage::unanswered;
    --moving_;
  }
  return false;
}

void EagerRendezvous::go_on(RequestId ticket, Stage stage) {
  Parcel& parcel = parcel_of(ticket);
  parcel.stage = stage;
  parcel.bytes = stage == Stage::data ? parcel.left : 0;
  if (absences_.is_away(parcel.from()))
    queues_.append(parcel.from(), until_return, ticket);
  else
    dispatch(ticket);
}

RequestId EagerRendezvous::catch_up(Rank rank) {
  const RequestId ticket = queues_.first(rank, until_return);
  if (ticket == no_request) return no_request;
  queues_.remove(rank, until_return, ticket);
  dispatch(ticket);
  return ticket;
}

void EagerRendezvous::dispatch(RequestId ticket) {
  Parcel& parcel = parcel_of(ticket);
  parcel.departure = now();
  if (const machine::HostId host = places_.hosts[parcel.from()];
      host != places_.hosts[parcel.to()]) {
    parcel.departure = std::max(parcel.departure, next_injections_[host]);
    next_injections_[host] = std::min(parcel.departure + rules_.injection_gap, sim::horizon);
  }
  if (queues_.append(parcel.from(), connection_of(parcel), ticket) == ticket) put_on_wire(ticket);
}

void EagerRendezvous::put_on_wire(RequestId ticket) {
  const Parcel& parcel = parcel_of(ticket);
  network_.start(now(),
                 {.from = places_[parcel.from()],
                  .to = places_[parcel.to()],
                  .bytes = parcel.bytes,
                  .departure = parcel.departure,
                  .slowdown = 1 + chance_.delay(rules_.noise),
                  .uncached = parcel.uncached / 100.0,
                  .eager = parcel.eager},
                 static_cast<std::uint32_t>(ticket));
}

}  // namespace tutti::kernel
