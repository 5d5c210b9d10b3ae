#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kernel/matcher.hpp"
#include "kernel/memory.hpp"
#include "kernel/overheads.hpp"
#include "kernel/protocol.hpp"
#include "kernel/requests.hpp"
#include "kernel/shuffler.hpp"
#include "kernel/storage.hpp"
#include "kernel/transport.hpp"
#include "network/network.hpp"
#include "support/block_pool.hpp"

namespace tutti::kernel {

// What ranks have sent, without MPI's own housekeeping.
struct Traffic {
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
};

// Carries messages. The data are copied when a send meets its receive, and the transfer that then
// starts on the network decides only when the requests complete.
//
// With a Transport, a rank learns of a message when it arrives. Only probes and receives from any
// source can tell, so until a rank makes one, its messages are matched as soon as they are sent.
// That gives the same times, and saves a copy.
class Messages {
 public:
  Messages(Agenda& agenda, Requests& requests, network::Network& network, Memory& memory,
           std::span<const platform::HostId> hosts, const Protocol& protocol);

  RequestId post(Rank rank, CallSite site, const Send& send);
  RequestId post(Rank rank, CallSite site, const Receive& receive);
  std::optional<Outcome> probe(Rank rank, Envelope pattern);
  void cancel(RequestId id);

  // For a request of any kind.
  void release(RequestId id) {
    Request& request = requests_[id];
    request.released = true;
    if (request.queued && request.complete) keep_copy(request);
    requests_.free_if_spent(id);
  }

  // Runs the network until transfers end or `limit` comes, and gives that time. Throws InputError
  // if a message has had no route.
  sim::Time advance(sim::Time limit);

  // The rank is back in MPI, in a model where its messages have stood still without it.
  void catch_up(Rank rank);

  bool in_flight() const {
    const std::size_t stalled = transport_ ? transport_->unanswered() : 0;
    return transfers_ > stalled || (overheads_ && overheads_->holds_any());
  }

  const Traffic& traffic() const { return traffic_; }

  const network::Network& network() const { return network_; }

  // Null if calls are free.
  Overheads* overheads() const { return overheads_.get(); }

  // Null if a message is simply one transfer.
  Transport* transport() const { return transport_.get(); }

 private:
  Timekeeper* timekeeper() const { return requests_.timekeeper(); }

  bool hold(RequestId id);
  RequestId find_send(Rank mailbox, Envelope pattern);
  void admit_due();
  void note_arrivals(sim::Time time);
  void admit_send(RequestId id);
  void admit_receive(RequestId id);
  void match_by_arrival(Rank mailbox);
  bool matches_by_arrival(Rank mailbox) const {
    return !by_arrival_.empty() && by_arrival_[mailbox];
  }
  void await_arrival(RequestId send_id);
  void admit_arrivals();
  bool shakes_hands(const Request& send) const;
  void leave_early(RequestId send_id);
  void meet_early(Request& send, RequestId receive_id);
  void withdraw_early(Request& send);
  void launch(const Request& send, RequestId arrival);
  void accept(RequestId arrival);
  void keep_failure_of(auto action);
  void start_transfer(RequestId send_id, RequestId receive_id);
  void complete_transfer(RequestId id);
  void keep_copy(Request& send);
  void drop_copy(Request& send);

  Agenda& agenda_;
  Requests& requests_;
  network::Network& network_;
  Memory& memory_;
  std::span<const platform::HostId> hosts_;
  std::uint64_t eager_limit_;
  std::uint64_t early_limit_;
  std::unique_ptr<Overheads> overheads_;
  std::unique_ptr<Transport> transport_;
  std::exception_ptr failure_;
  Matcher matcher_;
  std::unique_ptr<Shuffler> shuffler_;  // null unless wildcard matches are to vary
  std::vector<bool> by_arrival_;        // by rank; empty until one does
  BlockPool copies_;
  std::vector<std::uint32_t> arrived_;
  std::size_t transfers_ = 0;
  Traffic traffic_;
  Storage storage_;
};

}  // namespace tutti::kernel
