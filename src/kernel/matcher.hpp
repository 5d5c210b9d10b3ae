#pragma once

#include <array>
#include <vector>

#include "kernel/keyed_queues.hpp"
#include "kernel/requests.hpp"

namespace tutti::kernel {

// Each rank's unmatched sends and receives. The match is always the oldest that fits.
//
// It is nearly always near the front, so a search looks there first. One that has to look further
// builds an index of that queue, which is kept up until the queue empties.
class Matcher {
 public:
  Matcher(Requests& requests, Rank ranks) : requests_(requests), mailboxes_(ranks) {}

  // Either gives no_request if nothing fits.
  RequestId find_send(Rank mailbox, Envelope pattern);
  RequestId find_receive(Rank mailbox, Envelope envelope);

  // The sources of the sends that fit, among the oldest few dozen.
  std::vector<std::int32_t> some_sources(Rank mailbox, Envelope pattern) const;

  // From the oldest.
  std::vector<RequestId> sends_to(Rank mailbox) const;

  // For a send that is soon to be matched, in two steps. The second gives its likely receive.
  void prefetch_queue(const Request& send) const;
  RequestId prefetch_receive(const Request& send) const;

  void add(RequestId id);
  void remove(RequestId id);

 private:
  // A pattern has one of four shapes, by which of source and tag are wildcards.
  static constexpr unsigned shapes = 4;

  struct Queue {
    RequestList list;
    // A bit for each shape. Sends are filed under each shape that a search has used; receives
    // under their own.
    std::uint8_t indexed = 0;
  };

  struct Mailbox {
    Queue sends;
    Queue receives;
  };

  Queue& queue_of(const Request& request);
  auto links_of();
  std::optional<RequestId> look_at_front(const Queue& queue, auto fits) const;
  auto is_filed_under(Rank mailbox, Envelope key, unsigned shape) const;
  RequestId first_in(const KeyedQueues& index, Rank mailbox, Envelope key, unsigned shape) const;
  void file_in(KeyedQueues& index, RequestId id, unsigned shape);
  void index_receive(Queue& queue, RequestId id);

  Requests& requests_;
  std::vector<Mailbox> mailboxes_;
  std::array<KeyedQueues, shapes> sends_;
  KeyedQueues receives_;
  std::uint64_t indexed_receives_ = 0;
};

}  // namespace tutti::kernel
