#include "kernel/messages.hpp"

#include "kernel/timekeeper.hpp"
#include "support/folded.hpp"

namespace tutti::kernel {
namespace {

// An eager send's data are copied only if its owner releases it before its receive is posted. But
// small ones are copied at once, as real MPIs do: programs that reuse the buffer too early depend
// on that.
constexpr std::uint64_t copied_at_once = 1024;

bool carries_data(const Region& region) {
  return region.address != 0 && region.bytes > 0 && !is_folded(region.address);
}

}  // namespace

Messages::Messages(Agenda& agenda, Requests& requests, network::Network& network, Memory& memory,
                   std::span<const platform::HostId> hosts, const Protocol& protocol)
    : agenda_(agenda),
      requests_(requests),
      network_(network),
      memory_(memory),
      hosts_(hosts),
      eager_limit_(protocol.eager_limit),
      early_limit_(protocol.early_limit),
      matcher_(requests, static_cast<Rank>(hosts.size())),
      storage_(protocol) {
  if (!protocol.call_costs.empty()) overheads_ = std::make_unique<Overheads>(protocol, requests);
  if (protocol.transport)
    transport_ = std::make_unique<Transport>(agenda, network, hosts, *protocol.transport);
  if (protocol.shuffle_seed)
    shuffler_ = std::make_unique<Shuffler>(matcher_, std::ssize(hosts), *protocol.shuffle_seed);
}

RequestId Messages::post(Rank rank, CallSite site, const Send& send) {
  const std::uint64_t bytes = send.data.bytes + send.padding;
  if (!send.control) {
    ++traffic_.messages;
    traffic_.bytes += bytes;
  }
  const RequestId id = requests_.create(RequestKind::send, rank, site);
  Request& request = requests_[id];
  request.data = send.data;
  request.padding = send.padding;
  request.envelope = send.envelope;
  request.mailbox = send.to;
  request.signature = send.signature;
  request.instant = send.instant;
  request.stored = send.stored;
  request.complete = completes_at_once(send, eager_limit_);

  const bool charged = overheads_ && !send.offloaded;
  if (charged && shuffler_) overheads_->occupy(rank, agenda_.now(), shuffler_->delay(send));
  if (charged) overheads_->charge(rank, agenda_.now(), send, request.complete);
  if (timekeeper()) timekeeper()->posted(id, request, send.control);
  if (!charged || !hold(id)) admit_send(id);
  const bool copied =
      send.data.bytes <= copied_at_once || send.mode == SendMode::buffered || send.fleeting;
  if (request.queued && copied) keep_copy(request);
  return id;
}

RequestId Messages::post(Rank rank, CallSite site, const Receive& receive) {
  const RequestId id = requests_.create(RequestKind::receive, rank, site);
  Request& request = requests_[id];
  request.data = receive.data;
  request.envelope = receive.envelope;
  request.mailbox = rank;
  request.from = receive.from;

  const bool charged = overheads_ && !receive.offloaded;
  if (charged && shuffler_)
    overheads_->occupy(rank, agenda_.now(), shuffler_->delay(rank, receive));
  if (timekeeper()) timekeeper()->posted(id, request, false);
  if (!charged || !hold(id)) admit_receive(id);
  return id;
}

bool Messages::hold(RequestId id) {
  Request& request = requests_[id];
  request.queued = request.held = overheads_->hold(id, agenda_.now());
  return request.held;
}

inline RequestId Messages::find_send(Rank mailbox, Envelope pattern) {
  if (shuffler_) [[unlikely]]
    return shuffler_->find_send(mailbox, pattern);
  return matcher_.find_send(mailbox, pattern);
}

void Messages::admit_due() {
  while (overheads_->next_due() == agenda_.now()) {
    const RequestId id = overheads_->take_due();
    Request& request = requests_[id];
    request.queued = request.held = false;
    if (request.cancelled) {
      requests_.complete(id);
    } else if (request.kind == RequestKind::receive) {
      admit_receive(id);
    } else {
      const bool abandoned = request.released && request.complete;
      admit_send(id);
      if (abandoned) requests_.free_if_spent(id);
    }
  }
}

[[gnu::always_inline]] inline void Messages::admit_send(RequestId id) {
  const Request& send = requests_[id];
  if (matches_by_arrival(send.mailbox) && send.goes_to_another()) [[unlikely]] {
    leave_early(id);
    return await_arrival(id);
  }
  const RequestId receive = matcher_.find_receive(send.mailbox, send.envelope);
  if (receive == no_request) {
    matcher_.add(id);
    requests_.tell_arrival(send.mailbox);
    if (send.data.bytes + send.padding < early_limit_ || transport_) leave_early(id);
  } else {
    matcher_.remove(receive);
    start_transfer(id, receive);
  }
}

[[gnu::always_inline]] inline void Messages::admit_receive(RequestId id) {
  const Request& receive = requests_[id];
  if (receive.envelope.source == any_source && receive.envelope.tag != standing_tag) [[unlikely]]
    match_by_arrival(receive.mailbox);
  const RequestId send = find_send(receive.mailbox, receive.envelope);
  if (send == no_request) return matcher_.add(id);
  if (shuffler_) shuffler_->forget_choice(receive.mailbox);
  matcher_.remove(send);
  const bool eager = requests_[send].complete;
  start_transfer(send, id);
  if (eager) requests_.free_if_spent(send);
}

void Messages::start_transfer(RequestId send_id, RequestId receive_id) {
  Request& send = requests_[send_id];
  Request& receive = requests_[receive_id];
  if (carries_data(send.data) && carries_data(receive.data))
    memory_.copy(send.buffered ? no_rank : send.owner, send.data, receive.owner, receive.data);
  drop_copy(send);
  if (timekeeper())
    timekeeper()->matched(send_id, receive_id, send.sender != no_request && !shakes_hands(send));

  receive.envelope = send.envelope;
  receive.signature = send.signature;
  receive.data.bytes = send.data.bytes;
  if (!send.complete) receive.sender = send_id;
  receive.instant = send.instant;
  receive.stored = send.stored;
  if (send.instant) return complete_transfer(receive_id);
  if (send.sender != no_request) return meet_early(send, receive_id);
  launch(send, receive_id);
  if (shakes_hands(send)) accept(receive_id);
}

std::optional<Outcome> Messages::probe(Rank rank, Envelope pattern) {
  match_by_arrival(rank);
  const RequestId send = find_send(rank, pattern);
  if (send == no_request) return std::nullopt;
  return requests_[send].outcome();
}

void Messages::cancel(RequestId id) {
  Request& request = requests_[id];
  if (!request.queued) return;
  if (request.unseen) {
    transport_->report_when_seen(request.sender, no_request);
    request.queued = request.unseen = false;
  } else if (!request.held) {
    matcher_.remove(id);
  }
  if (request.sender != no_request) withdraw_early(request);
  drop_copy(request);
  request.cancelled = true;
  request.data.bytes = 0;
  requests_.complete(id);
}

void Messages::keep_copy(Request& send) {
  if (send.buffered || !carries_data(send.data)) return;
  const Region copy{reinterpret_cast<Address>(copies_.acquire(send.data.bytes)), send.data.bytes};
  memory_.copy(send.owner, send.data, no_rank, copy);
  send.data = copy;
  send.buffered = true;
}

void Messages::drop_copy(Request& send) {
  if (!send.buffered) return;
  copies_.release(reinterpret_cast<std::byte*>(send.data.address), send.data.bytes);
  send.buffered = false;
}

}  // namespace tutti::kernel
