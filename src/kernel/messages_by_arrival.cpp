// The part of Messages that shows a rank its messages in the order in which they reach it.

#include <algorithm>

#include "kernel/messages.hpp"
#include "kernel/timekeeper.hpp"

namespace tutti::kernel {

// The unmatched sends so far are in the order of sending, and some are still on their way.
void Messages::match_by_arrival(Rank mailbox) {
  if (!transport_ || matches_by_arrival(mailbox)) return;
  by_arrival_.resize(hosts_.size());
  by_arrival_[mailbox] = true;

  const auto seen_at = [this](RequestId send) {
    // A rank's messages to itself are there at once, and so keep their order with those it copies.
    return requests_[send].goes_to_another() ? transport_->seen_at(requests_[send].sender) : 0;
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

void Messages::await_arrival(RequestId send_id) {
  Request& send = requests_[send_id];
  send.queued = send.unseen = true;
  transport_->report_when_seen(send.sender, send_id);
}

void Messages::admit_arrivals() {
  for (const RequestId id : transport_->newly_seen()) {
    Request& send = requests_[id];
    send.queued = send.unseen = false;
    const RequestId receive = matcher_.find_receive(send.mailbox, send.envelope);
    if (receive == no_request) {
      matcher_.add(id);
      requests_.tell_arrival(send.mailbox);
      if (timekeeper()) timekeeper()->announced(id, send);
      continue;
    }
    matcher_.remove(receive);
    const bool eager = send.complete;
    start_transfer(id, receive);
    if (eager) requests_.free_if_spent(id);
  }
  transport_->newly_seen().clear();
}

}  // namespace tutti::kernel
