#include "kernel/transport.hpp"

#include <algorithm>

namespace tutti::kernel {
namespace {

// The keys of the queues, beside the rank that must act.
constexpr Envelope until_return{.context = 1};

constexpr Envelope connection_to(Rank peer) {
  return {.source = peer};
}

}  // namespace

Transport::Transport(const Agenda& agenda, network::Network& network,
                     std::span<const platform::HostId> hosts, const TransportRules& rules)
    : agenda_(agenda),
      network_(network),
      hosts_(hosts),
      rules_(rules),
      absences_(static_cast<Rank>(hosts.size())),
      next_injections_(std::ranges::max(hosts) + 1) {}

Transport::Parcel& Transport::parcel_of(RequestId ticket) {
  const auto index = static_cast<std::size_t>(ticket);
  if (index >= parcels_.size()) parcels_.resize(index + index / 4 + 1);
  return parcels_[index];
}

void Transport::send_eagerly(RequestId ticket, Rank from, Rank to, std::uint64_t bytes) {
  parcel_of(ticket) = {.sender = from, .receiver = to, .bytes = bytes};
  dispatch(ticket);
}

void Transport::announce(RequestId ticket, Rank from, Rank to, std::uint64_t bytes) {
  const std::uint64_t first = std::min(bytes, rules_.first_fragment);
  parcel_of(ticket) = {from, to, bytes - first, first, 0, Stage::announcement};
  dispatch(ticket);
}

void Transport::accept(RequestId ticket) {
  Parcel& parcel = parcel_of(ticket);
  parcel.accepted = true;
  if (parcel.stage != Stage::unanswered) return;
  --unanswered_;
  go_on(ticket, Stage::answer);
}

bool Transport::withdraw(RequestId ticket) {
  Parcel& parcel = parcel_of(ticket);
  parcel.withdrawn = true;
  if (parcel.stage != Stage::unanswered) return false;
  --unanswered_;
  return true;
}

sim::Time Transport::advance(sim::Time limit, std::vector<std::uint32_t>& arrived) {
  now_ = network_.advance(limit, arrived);
  std::erase_if(arrived, [this](std::uint32_t ticket) { return !arrive(RequestId{ticket}); });
  return now_;
}

// True if that was the message's last transfer.
bool Transport::arrive(RequestId ticket) {
  Parcel& parcel = parcel_of(ticket);
  const Envelope connection = connection_to(parcel.to());
  queues_.remove(parcel.from(), connection, ticket);
  const RequestId next = queues_.first(parcel.from(), connection);
  if (next != no_request) put_on_wire(next);

  if (parcel.seen_at == sim::never) {
    parcel.seen_at = now_;
    if (parcel.reported != no_request) newly_seen_.push_back(parcel.reported);
  }
  if (parcel.stage == Stage::data || parcel.withdrawn) return true;
  if (parcel.stage == Stage::answer && parcel.left == 0) return true;
  if (parcel.stage == Stage::answer) {
    go_on(ticket, Stage::data);
  } else if (parcel.accepted) {
    go_on(ticket, Stage::answer);
  } else {
    parcel.stage = Stage::unanswered;
    ++unanswered_;
  }
  return false;
}

void Transport::go_on(RequestId ticket, Stage stage) {
  Parcel& parcel = parcel_of(ticket);
  parcel.stage = stage;
  parcel.bytes = stage == Stage::data ? parcel.left : 0;
  if (absences_.is_away(parcel.from()))
    queues_.append(parcel.from(), until_return, ticket);
  else
    dispatch(ticket);
}

RequestId Transport::catch_up(Rank rank) {
  const RequestId ticket = queues_.first(rank, until_return);
  if (ticket == no_request) return no_request;
  queues_.remove(rank, until_return, ticket);
  dispatch(ticket);
  return ticket;
}

void Transport::dispatch(RequestId ticket) {
  Parcel& parcel = parcel_of(ticket);
  parcel.departure = now();
  if (const platform::HostId host = hosts_[parcel.from()]; host != hosts_[parcel.to()]) {
    parcel.departure = std::max(parcel.departure, next_injections_[host]);
    next_injections_[host] = std::min(parcel.departure + rules_.injection_gap, sim::horizon);
  }
  const Envelope connection = connection_to(parcel.to());
  const bool is_free = queues_.first(parcel.from(), connection) == no_request;
  queues_.append(parcel.from(), connection, ticket);
  if (is_free) put_on_wire(ticket);
}

void Transport::put_on_wire(RequestId ticket) {
  const Parcel& parcel = parcel_of(ticket);
  network_.start(now(), hosts_[parcel.from()], hosts_[parcel.to()], parcel.bytes,
                 static_cast<std::uint32_t>(ticket),
                 {parcel.departure, 1 + chance_.delay(rules_.noise)});
}

}  // namespace tutti::kernel
