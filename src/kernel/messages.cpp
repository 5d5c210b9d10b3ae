#include "kernel/messages.hpp"

#include <utility>

#include "base/folded.hpp"
#include "base/input_error.hpp"
#include "base/prefetch.hpp"
#include "kernel/eager_rendezvous.hpp"
#include "kernel/single_transfer.hpp"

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
                   Places places, const Protocol& protocol)
    : agenda_(agenda),
      requests_(requests),
      network_(network),
      memory_(memory),
      places_(places),
      eager_limits_(protocol, places),
      matcher_(requests, places.ranks()),
      storage_(protocol),
      gpus_(network, places) {
  if (!protocol.call_costs.empty())
    overheads_ = std::make_unique<Overheads>(protocol, requests, network, places);
  if (protocol.transport)
    transport_ =
        std::make_unique<EagerRendezvous>(agenda, requests, matcher_, network, places, protocol);
  else
    transport_ =
        std::make_unique<SingleTransfer>(agenda, network, places.hosts, protocol.early_limit);
  if (protocol.shuffle_seed)
    shuffler_ = std::make_unique<Shuffler>(matcher_, places.ranks(), *protocol.shuffle_seed);
}

// An error is kept for `advance` to throw: here it would unwind through the program's own code.
void Messages::keep_failure_of(auto action) {
  try {
    action();
  } catch (const InputError&) {
    if (!failure_) failure_ = std::current_exception();
  }
}

RequestId Messages::post(Rank rank, CallSite site, const Send& send) {
  if (send.alone) [[unlikely]]
    return post_alone(rank, site, send);
  if (!send.control) {
    ++traffic_.messages;
    traffic_.bytes += send.data.bytes + send.padding;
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
  request.complete = eager_limits_.completes_at_once(rank, send);
  if (overheads_) overheads_->locate(request, send);
  if (send.gpus.any()) [[unlikely]] {
    request.on_gpus = true;
    gpus_.describe(id, rank, send);
  }

  const bool charged = overheads_ && !send.offloaded;
  if (charged && shuffler_) overheads_->occupy(rank, agenda_.now(), shuffler_->delay(send));
  if (charged) overheads_->charge(request, agenda_.now(), send);
  observers().tell(&Observer::posted_send, id, send);
  if (!charged || !hold(id)) admit_send(id);
  const bool copied = (send.data.bytes <= copied_at_once && !send.steady) ||
                      send.mode == SendMode::buffered || send.fleeting;
  if (request.queued && copied) keep_copy(request);
  return id;
}

// To observers it is work of the rank's own, since nobody receives it.
RequestId Messages::post_alone(Rank rank, CallSite site, const Send& send) {
  const RequestId id = requests_.create(RequestKind::task, rank, site);
  requests_[id].on_gpus = true;
  observers().tell(&Observer::occupied_gpu, id);
  if (send.data.bytes == 0 && send.manner.protocol != GpuProtocol::launch) {
    gpus_.pause(agenda_.now(), send.pause, id);
  } else {
    gpus_.describe(id, rank, send);
    keep_failure_of([&] { gpus_.start(agenda_.now(), id, id); });
  }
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
  observers().tell(&Observer::posted_receive, id, receive);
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

// In stages, since each thing that is fetched says where the next one is.
inline void Messages::prefetch_due() const {
  if (const Request* far = overheads_->upcoming(9)) prefetch(*far);
  if (const Request* later = overheads_->upcoming(6)) {
    matcher_.prefetch_queue(*later);
    requests_.prefetch_watch(*later);
  }
  if (const Request* soon = overheads_->upcoming(3)) {
    if (soon->kind == RequestKind::send)
      matcher_.prefetch_receive(*soon);
    else
      requests_.prefetch_task(*soon);
  }

  const Request& next = *overheads_->upcoming(0);
  if (next.kind != RequestKind::send || !carries_data(next.data)) return;
  const RequestId receive = matcher_.prefetch_receive(next);
  if (receive == no_request) return;
  for (const Address address : {next.data.address, requests_[receive].data.address})
    prefetch_bytes(reinterpret_cast<void*>(address),
                   std::min(next.data.bytes, most_prefetched / 2));
}

void Messages::admit_due() {
  while (overheads_->next_due() == agenda_.now()) {
    const RequestId id = overheads_->take_due();
    if (requests_.are_many() && overheads_->upcoming(0)) prefetch_due();
    Request& request = requests_[id];
    request.queued = request.held = false;
    if (request.cancelled) {
      requests_.complete(id);
    } else if (request.kind == RequestKind::receive) {
      admit_receive(id);
    } else if (request.kind == RequestKind::task) {
      read_now(id);
    } else {
      const bool abandoned = request.released && request.complete;
      admit_send(id);
      if (abandoned) requests_.free_if_spent(id);
    }
  }
}

[[gnu::always_inline]] inline bool Messages::match_or_queue(RequestId send_id) {
  const Request& send = requests_[send_id];
  const RequestId receive = matcher_.find_receive(send.mailbox, send.envelope);
  if (receive == no_request) {
    matcher_.add(send_id);
    if (!send.on_gpus) requests_.tell_arrival(send.mailbox);
    return false;
  }
  matcher_.remove(receive);
  match(send_id, receive);
  return true;
}

[[gnu::always_inline]] inline void Messages::admit_send(RequestId id) {
  using enum Transport::Timing;
  Request& send = requests_[id];
  const Transport::Timing timing = !send.on_gpus   ? transport_->timing_of(send)
                                   : send.complete ? at_once
                                                   : after_match;
  if (timing != match_on_arrival && match_or_queue(id)) return;
  if (timing == after_match) return;
  send.early_transfer = requests_.create(RequestKind::task, send.owner, {});
  requests_[send.early_transfer].on_gpus = send.on_gpus;
  launch(id, send.early_transfer, false);
  if (timing == match_on_arrival) transport_->await_arrival(id);
}

void Messages::admit_seen(RequestId id) {
  Request& send = requests_[id];
  send.queued = send.unseen = false;
  const bool eager = send.complete;
  if (!match_or_queue(id))
    observers().tell(&Observer::announced, id);
  else if (eager)
    requests_.free_if_spent(id);
}

[[gnu::always_inline]] inline void Messages::admit_receive(RequestId id) {
  const Request& receive = requests_[id];
  if (receive.envelope.source == any_source && receive.envelope.tag != standing_tag) [[unlikely]]
    transport_->order_by_arrival(receive.mailbox);
  const RequestId send = find_send(receive.mailbox, receive.envelope);
  if (send == no_request) return matcher_.add(id);
  if (shuffler_) shuffler_->forget_choice(receive.mailbox);
  matcher_.remove(send);
  const bool eager = requests_[send].complete;
  match(send, id);
  if (eager) requests_.free_if_spent(send);
}

void Messages::match(RequestId send_id, RequestId receive_id) {
  Request& send = requests_[send_id];
  Request& receive = requests_[receive_id];
  if (carries_data(send.data) && carries_data(receive.data))
    memory_.copy(send.buffered ? no_rank : send.owner, send.data, receive.owner, receive.data);
  drop_copy(send);
  const bool is_early = send.early_transfer != no_request;
  if (!observers().empty())
    observers().tell(&Observer::matched, send_id, receive_id,
                     is_early && !transport_->is_rendezvous(send));

  receive.envelope = send.envelope;
  receive.signature = send.signature;
  receive.data.bytes = send.data.bytes;
  if (!send.complete) receive.follower = send_id;
  receive.instant = send.instant;
  receive.stored = send.stored;
  receive.on_gpus = send.on_gpus;
  receive.between_nodes = send.between_nodes;
  if (send.instant) return complete_with_followers(receive_id);
  if (is_early) return meet_early(std::exchange(send.early_transfer, no_request), receive_id);
  launch(send_id, receive_id, true);
}

void Messages::meet_early(RequestId transfer_id, RequestId receive_id) {
  Request& transfer = requests_[transfer_id];
  requests_[receive_id].arrival = agenda_.now();
  if (transfer.complete) {
    complete_with_followers(receive_id);
  } else {
    transfer.follower = receive_id;
    if (!requests_[receive_id].on_gpus) keep_failure_of([&] { transport_->accept(transfer_id); });
  }
  release(transfer_id);
}

void Messages::launch(RequestId send_id, RequestId ticket, bool matched) {
  const Request& send = requests_[send_id];
  if (send.on_gpus) [[unlikely]]
    keep_failure_of([&] { gpus_.start(agenda_.now(), send_id, ticket); });
  else if (send.stored) [[unlikely]]
    storage_.start(agenda_.now(), places_.hosts[send.owner], send.size(),
                   static_cast<std::uint32_t>(ticket));
  else
    keep_failure_of([&] { transport_->start(ticket, send, matched); });
}

void Messages::advance(sim::Time limit) {
  if (failure_) std::rethrow_exception(failure_);
  if (overheads_) limit = std::min(limit, overheads_->next_due());
  arrived_.clear();
  seen_.clear();
  if (gpus_.is_busy()) limit = std::min(limit, gpus_.end_of_next_pause());
  const sim::Time reached =
      transport_->advance(std::min(limit, storage_.next_end()), arrived_, seen_);
  storage_.take_ended(reached, arrived_);
  if (gpus_.is_busy()) gpus_.take_ended(reached, arrived_);
  observers().tell(&Observer::reached, reached);
  if (!transport_->handed_over().empty()) complete_handed_over();
  constexpr std::size_t look_ahead = 6;
  for (std::size_t i = 0; i < arrived_.size(); ++i) {
    if (i + look_ahead < arrived_.size()) prefetch(requests_[RequestId{arrived_[i + look_ahead]}]);
    note_arrival(requests_[RequestId{arrived_[i]}], reached);
    complete_with_followers(RequestId{arrived_[i]});
  }
  agenda_.move_to(reached);
  for (const RequestId send : seen_)
    admit_seen(send);
  if (overheads_) admit_due();
}

inline void Messages::note_arrival(Request& ticket, sim::Time time) {
  ticket.arrival = time;
  if (ticket.kind != RequestKind::receive && ticket.follower != no_request)
    requests_[ticket.follower].arrival = time;
}

void Messages::complete_with_followers(RequestId id) {
  const RequestId follower = requests_[id].follower;
  if (follower != no_request) complete_with_followers(follower);
  requests_.complete(id);
}

// A send that waits is the last of its ticket's followers.
void Messages::complete_handed_over() {
  for (const RequestId ticket : transport_->handed_over()) {
    Request* receive = &requests_[ticket];
    if (receive->kind != RequestKind::receive) receive = &requests_[receive->follower];
    requests_.complete(std::exchange(receive->follower, no_request));
  }
  transport_->handed_over().clear();
}

void Messages::catch_up(Rank rank) {
  for (RequestId ticket; (ticket = transport_->catch_up(rank)) != no_request;) {
    complete_handed_over();
    for (RequestId id = ticket; id != no_request; id = requests_[id].follower)
      observers().tell(&Observer::held_up, id, rank);
  }
}

std::vector<RequestId> Messages::unread(Rank rank) const {
  std::vector<RequestId> requests;
  for (const RequestId ticket : transport_->unread(rank)) {
    for (RequestId id = ticket; id != no_request; id = requests_[id].follower)
      requests.push_back(id);
  }
  return requests;
}

// A task stands for the reading, and takes its place among the rank's held requests.
void Messages::read_when_free(Rank rank) {
  const RequestId reading = requests_.create(RequestKind::task, rank, {});
  requests_[reading].mailbox = rank;
  if (!overheads_ || !hold(reading)) read_now(reading);
}

void Messages::read_now(RequestId reading) {
  keep_failure_of([&] { transport_->read(requests_[reading].owner); });
  requests_[reading].complete = true;
  release(reading);
}

std::optional<Outcome> Messages::probe(Rank rank, Envelope pattern) {
  transport_->order_by_arrival(rank);
  const RequestId send = find_send(rank, pattern);
  if (send == no_request) return std::nullopt;
  return requests_[send].outcome();
}

void Messages::cancel(RequestId id) {
  Request& request = requests_[id];
  if (!request.queued) return;
  if (request.unseen) {
    request.queued = request.unseen = false;
  } else if (!request.held) {
    matcher_.remove(id);
  }
  if (const RequestId transfer = std::exchange(request.early_transfer, no_request);
      transfer != no_request) {
    if (!request.on_gpus && transport_->withdraw(transfer)) requests_.complete(transfer);
    release(transfer);
  }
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
