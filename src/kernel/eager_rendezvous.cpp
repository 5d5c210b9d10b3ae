#include "kernel/eager_rendezvous.hpp"

#include <algorithm>
#include <span>

#include "base/prefetch.hpp"

namespace tutti::kernel {
namespace {

// A rank knows of its messages to itself at once, so they keep their order with those it copies.
bool goes_to_another(const Request& send) {
  return send.crosses_network() && !send.on_gpus && send.owner != send.mailbox;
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
  const ParcelId id = parcels_.acquire();
  parcels_[id] = {send.owner, send.mailbox, send.size() - first,  first,         0,
                  stage,      matched,      stage == Stage::data, send.uncached, ticket};
  if (!matched) requests_[ticket].parcel = id;
  dispatch(id);
}

void EagerRendezvous::accept(RequestId ticket) {
  Parcel& parcel = parcel_of(ticket);
  parcel.accepted = true;
  if (parcel.stage != Stage::unanswered) return;
  ++moving_;
  go_on(requests_[ticket].parcel, Stage::answer);
}

bool EagerRendezvous::withdraw(RequestId ticket) {
  if (requests_[ticket].complete) return false;
  Parcel& parcel = parcel_of(ticket);
  parcel.withdrawn = true;
  parcel.unseen_send = no_request;
  if (parcel.stage != Stage::unanswered) return false;
  parcels_.release(requests_[ticket].parcel);
  return true;
}

// The unmatched sends so far are in the order of sending, and some are still on their way.
void EagerRendezvous::order_by_arrival(Rank mailbox) {
  by_arrival_.resize(places_.ranks());
  if (by_arrival_[mailbox]) return;
  by_arrival_[mailbox] = true;

  const auto seen_at = [this](RequestId id) -> sim::Time {
    const Request& send = requests_[id];
    if (!goes_to_another(send)) return 0;
    const Request& transfer = requests_[send.early_transfer];
    return transfer.complete ? transfer.arrival : parcels_[transfer.parcel].seen_at;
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
  constexpr std::size_t look_ahead = 4;
  for (const ParcelId id : std::span(arrived).first(std::min(arrived.size(), look_ahead)))
    prefetch(parcels_[id]);

  // The parcels give way to the tickets of those that are done.
  std::size_t done = 0;
  for (std::size_t i = 0; i < arrived.size(); ++i) {
    if (i + look_ahead < arrived.size()) prefetch(parcels_[arrived[i + look_ahead]]);
    const ParcelId id = arrived[i];
    const RequestId ticket = parcels_[id].ticket;
    prefetch(requests_[ticket]);
    if (!arrive(id, seen)) continue;
    arrived[done++] = static_cast<std::uint32_t>(ticket);
    parcels_.release(id);
  }
  if (requests_.are_many() && !arrived.empty()) prefetch_arrivals();
  arrived.resize(done);
  moving_ -= done;
  return now_;
}

// In stages, since each thing that is fetched says where the next one is.
void EagerRendezvous::prefetch_arrivals() const {
  constexpr ParcelId none = network::Network::no_ticket;
  for (const ParcelId id : {network_.upcoming_ticket(8), network_.next_ticket()}) {
    if (id == none) continue;
    prefetch(parcels_[id]);
    queues_.prefetch_entry(id);
  }
  if (const ParcelId id = network_.upcoming_ticket(5); id != none)
    prefetch(requests_[parcels_[id].ticket]);
  if (const ParcelId id = network_.upcoming_ticket(3); id != none)
    requests_.prefetch_watch(requests_[parcels_[id].ticket]);
  if (const ParcelId id = network_.upcoming_ticket(1); id != none)
    requests_.prefetch_task(requests_[parcels_[id].ticket]);
}

// True if that was the message's last transfer.
bool EagerRendezvous::arrive(ParcelId id, std::vector<RequestId>& seen) {
  Parcel& parcel = parcels_[id];
  if (parcel.stage == Stage::overflow) {
    parcel.stage = Stage::data;
    parcel.bytes = parcel.left;
    put_on_wire(id);
    return false;
  }
  if (const ParcelId next = queues_.remove(id); next != KeyedQueues::none) put_on_wire(next);

  if (parcel.seen_at == sim::never) {
    parcel.seen_at = now_;
    if (parcel.unseen_send != no_request) seen.push_back(parcel.unseen_send);
  }
  if (parcel.stage == Stage::data || parcel.withdrawn) return true;
  if (parcel.stage == Stage::answer && parcel.left == 0) return true;
  if (parcel.stage == Stage::answer) {
    go_on(id, Stage::data);
  } else if (parcel.accepted) {
    go_on(id, Stage::answer);
  } else {
    parcel.stage = Stage::unanswered;
    --moving_;
  }
  return false;
}

auto EagerRendezvous::waits_for(Rank rank) const {
  return [this, rank](ParcelId id) {
    return parcels_[id].lane == Lane::until_return && parcels_[id].from() == rank;
  };
}

bool EagerRendezvous::is_unread(const Parcel& parcel) const {
  return parcel.stage == Stage::answer && !rules_.rdma &&
         !absences_.has_read(parcel.receiver, parcel.seen_at) &&
         !places_.share_node(parcel.sender, parcel.receiver);
}

void EagerRendezvous::go_on(ParcelId id, Stage stage) {
  Parcel& parcel = parcels_[id];
  parcel.stage = stage;
  parcel.bytes = stage == Stage::data ? parcel.left : 0;
  const Rank rank = parcel.from();
  if (is_unread(parcel)) {
    unread_.emplace(rank, id);
    return;
  }
  if (!absences_.is_away(rank)) return dispatch(id);
  parcel.lane = Lane::until_return;
  queues_.append(id, KeyedQueues::hash(~std::uint64_t{0}, rank), waits_for(rank));
}

RequestId EagerRendezvous::catch_up(Rank rank) {
  const ParcelId id = queues_.first(KeyedQueues::hash(~std::uint64_t{0}, rank), waits_for(rank));
  if (id == KeyedQueues::none) return no_request;
  queues_.remove(id);
  dispatch(id);
  return parcels_[id].ticket;
}

std::vector<RequestId> EagerRendezvous::unread(Rank rank) const {
  std::vector<RequestId> tickets;
  for (auto [entry, end] = unread_.equal_range(rank); entry != end; ++entry)
    tickets.push_back(parcels_[entry->second].ticket);
  return tickets;
}

void EagerRendezvous::read(Rank rank) {
  absences_.read(rank, now());
  for (auto [entry, end] = unread_.equal_range(rank); entry != end; ++entry)
    dispatch(entry->second);
  unread_.erase(rank);
}

void EagerRendezvous::dispatch(ParcelId id) {
  Parcel& parcel = parcels_[id];
  const Rank from = parcel.from();
  const Rank to = parcel.to();
  const machine::HostId host = places_.hosts[from];
  const bool stays_in_node = host == places_.hosts[to];
  parcel.departure = now();
  if (!stays_in_node) {
    parcel.departure = std::max(parcel.departure, next_injections_[host]);
    next_injections_[host] = std::min(parcel.departure + rules_.injection_gap, sim::horizon);
  }
  const bool is_fetched =
      parcel.stage == Stage::data && !parcel.eager && (rules_.rdma || stays_in_node);
  parcel.lane = is_fetched ? Lane::fetched : Lane::sent;
  const auto shares_connection = [&](ParcelId other_id) {
    const Parcel& other = parcels_[other_id];
    return other.lane == parcel.lane && other.from() == from && other.to() == to;
  };
  const std::uint32_t hash = KeyedQueues::hash(2 * from + (is_fetched ? 1 : 0), to);
  if (queues_.append(id, hash, shares_connection) == id) put_on_wire(id);
}

void EagerRendezvous::fill_socket(Parcel& parcel) {
  if (parcel.stage != Stage::data || parcel.eager || parcel.lane != Lane::sent) return;
  if (parcel.left <= rules_.socket_buffer) return handed_over_.push_back(parcel.ticket);
  parcel.stage = Stage::overflow;
  parcel.bytes = parcel.left - rules_.socket_buffer;
  parcel.left = rules_.socket_buffer;
}

void EagerRendezvous::put_on_wire(ParcelId id) {
  Parcel& parcel = parcels_[id];
  if (rules_.socket_buffer > 0) fill_socket(parcel);
  network_.start(now(),
                 {.from = places_[parcel.from()],
                  .to = places_[parcel.to()],
                  .bytes = parcel.bytes,
                  .departure = parcel.departure,
                  .slowdown = 1 + chance_.delay(rules_.noise),
                  .uncached = parcel.uncached / 100.0,
                  .eager = parcel.eager},
                 id);
}

}  // namespace tutti::kernel
