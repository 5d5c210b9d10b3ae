#pragma once

#include <vector>

#include "kernel/request_list.hpp"

namespace tutti::kernel {

// Lists of requests, found by a mailbox and an envelope in constant time.
class RequestIndex {
 public:
  // Both give the oldest that is then under that envelope, or no_request.
  RequestId append(Rank mailbox, Envelope envelope, RequestId request);
  RequestId remove(Rank mailbox, Envelope envelope, RequestId request);

  RequestId first(Rank mailbox, Envelope envelope) const {
    return slots_[find(Key(mailbox, envelope))].list.first();
  }

  // The one that was appended first. Either may be no_request.
  RequestId older(RequestId one, RequestId other) const;

 private:
  struct Key {
    Key() = default;
    Key(Rank rank, Envelope envelope)
        : mailbox(rank), context(envelope.context), source(envelope.source), tag(envelope.tag) {}
    bool operator==(const Key&) const = default;

    Rank mailbox = 0;
    ContextId context = 0;
    std::int32_t source = 0;
    std::int32_t tag = 0;
  };

  // It is free while its list is empty.
  struct Slot {
    Key key;
    RequestList list;
  };

  struct Entry {
    ListLinks links;
    std::uint64_t serial = 0;
  };

  auto links_of();
  std::size_t home_of(const Key& key) const;
  std::size_t find(const Key& key) const;  // its slot, or the free one that it would take
  void vacate(std::size_t slot);
  void grow();

  // Most messages make a list and end it, so the table is open: nothing is allocated for one.
  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::size_t lists_ = 0;
  std::vector<Entry> entries_;  // by request
  std::uint64_t appended_ = 0;
};

}  // namespace tutti::kernel
