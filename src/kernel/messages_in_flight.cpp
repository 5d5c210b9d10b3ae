// The part of Messages that starts transfers on the network, and sees them arrive.

#include <algorithm>
#include <utility>

#include "kernel/messages.hpp"
#include "kernel/timekeeper.hpp"
#include "support/input_error.hpp"
#include "support/prefetch.hpp"

namespace tutti::kernel {

// A short synchronous message simply travels, and its sender waits for it to be received.
bool Messages::shakes_hands(const Request& send) const {
  const bool is_long = send.data.bytes + send.padding >= eager_limit_;
  return transport_ && is_long && !send.complete && send.crosses_network();
}

// The transfer gets a request of its own, which the send points to until it is matched.
void Messages::leave_early(RequestId send_id) {
  Request& send = requests_[send_id];
  if ((!send.complete && !transport_) || !send.crosses_network()) return;
  send.sender = requests_.create(RequestKind::chore, send.owner, {});
  launch(send, send.sender);
}

void Messages::withdraw_early(Request& send) {
  const RequestId transfer = std::exchange(send.sender, no_request);
  if (shakes_hands(send) && transport_->withdraw(transfer)) {
    --transfers_;
    requests_.complete(transfer);
  }
  release(transfer);
}

void Messages::meet_early(Request& send, RequestId receive_id) {
  const RequestId transfer_id = std::exchange(send.sender, no_request);
  Request& transfer = requests_[transfer_id];
  if (shakes_hands(send)) accept(transfer_id);
  if (overheads_) overheads_->note_arrival(receive_id, agenda_.now());
  if (transfer.complete)
    complete_transfer(receive_id);
  else
    transfer.sender = receive_id;
  release(transfer_id);
}

// A failure is kept for the host: here it would unwind through the program's own code.
void Messages::keep_failure_of(auto action) {
  try {
    action();
  } catch (const InputError&) {
    if (!failure_) failure_ = std::current_exception();
  }
}

void Messages::launch(const Request& send, RequestId arrival) {
  ++transfers_;
  const std::uint64_t bytes = send.data.bytes + send.padding;
  const auto ticket = static_cast<std::uint32_t>(arrival);
  if (send.stored) [[unlikely]]
    return storage_.start(agenda_.now(), hosts_[send.owner], bytes, ticket);
  keep_failure_of([&] {
    if (!transport_)
      network_.start(agenda_.now(), hosts_[send.owner], hosts_[send.mailbox], bytes, ticket);
    else if (!shakes_hands(send))
      transport_->send_eagerly(arrival, send.owner, send.mailbox, bytes);
    else
      transport_->announce(arrival, send.owner, send.mailbox, bytes);
  });
}

void Messages::accept(RequestId arrival) {
  keep_failure_of([&] { transport_->accept(arrival); });
}

sim::Time Messages::advance(sim::Time limit) {
  if (failure_) std::rethrow_exception(failure_);
  if (overheads_) limit = std::min(limit, overheads_->next_due());
  arrived_.clear();
  limit = std::min(limit, storage_.next_end());
  const sim::Time reached =
      transport_ ? transport_->advance(limit, arrived_) : network_.advance(limit, arrived_);
  storage_.take_ended(reached, arrived_);
  transfers_ -= arrived_.size();
  if (timekeeper()) timekeeper()->reached(reached);
  if (overheads_) note_arrivals(reached);
  constexpr std::size_t look_ahead = 6;
  for (std::size_t i = 0; i < arrived_.size(); ++i) {
    if (i + look_ahead < arrived_.size()) prefetch(requests_[RequestId{arrived_[i + look_ahead]}]);
    complete_transfer(RequestId{arrived_[i]});
  }
  if (overheads_) {
    agenda_.move_to(reached);
    if (!by_arrival_.empty()) admit_arrivals();
    admit_due();
  }
  return reached;
}

void Messages::catch_up(Rank rank) {
  for (RequestId ticket; (ticket = transport_->catch_up(rank)) != no_request;) {
    for (RequestId id = ticket; timekeeper() && id != no_request; id = requests_[id].sender)
      timekeeper()->held_up(id, rank);
  }
}

void Messages::note_arrivals(sim::Time time) {
  for (const std::uint32_t ticket : arrived_) {
    const Request& request = requests_[RequestId{ticket}];
    const RequestId receive =
        request.kind == RequestKind::receive ? RequestId{ticket} : request.sender;
    if (receive != no_request) overheads_->note_arrival(receive, time);
  }
}

// An early transfer leads to its receive, and a receive to the send that waits for it.
void Messages::complete_transfer(RequestId id) {
  const RequestId next = requests_[id].sender;
  if (next != no_request) complete_transfer(next);
  requests_.complete(id);
}

}  // namespace tutti::kernel
