#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/block_pool.hpp"
#include "kernel/gpu_transfers.hpp"
#include "kernel/matcher.hpp"
#include "kernel/memory.hpp"
#include "kernel/overheads.hpp"
#include "kernel/shuffler.hpp"
#include "kernel/storage.hpp"
#include "kernel/transport.hpp"
#include "network/network.hpp"

namespace tutti::kernel {

// What ranks have sent, without MPI's own housekeeping.
struct Traffic {
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
};

// Matches sends with receives. The data are copied when the two meet. The Transport carries no
// data, and decides only when the requests complete.
class Messages {
 public:
  Messages(Agenda& agenda, Requests& requests, network::Network& network, Memory& memory,
           Places places, const Protocol& protocol);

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

  // Moves the clock on until transfers end or `limit` comes. Throws InputError if a message has had
  // no route.
  void advance(sim::Time limit);

  // The rank is back in MPI, in a model where its messages have stood still without it.
  void catch_up(Rank rank);

  // The rank reads its connections, once it has posted all that it is still busy with.
  void read(Rank rank) {
    if (transport_->awaits_reading(rank)) read_when_free(rank);
  }
  std::vector<RequestId> unread(Rank rank) const;

  bool in_flight() const {
    return transport_->is_busy() || storage_.is_busy() || gpus_.is_busy() ||
           (overheads_ && overheads_->holds_any());
  }

  const Traffic& traffic() const { return traffic_; }

  const network::Network& network() const { return network_; }

  // Null if calls are free.
  Overheads* overheads() const { return overheads_.get(); }

  Absences* absences() { return transport_->absences(); }

 private:
  const Observers& observers() const { return requests_.observers(); }

  RequestId post_alone(Rank rank, CallSite site, const Send& send);
  bool hold(RequestId id);
  void read_when_free(Rank rank);
  void read_now(RequestId reading);
  RequestId find_send(Rank mailbox, Envelope pattern);
  void prefetch_due() const;
  void admit_due();
  void admit_send(RequestId id);
  void admit_receive(RequestId id);
  void admit_seen(RequestId id);
  bool match_or_queue(RequestId send_id);
  void match(RequestId send_id, RequestId receive_id);
  void meet_early(RequestId transfer_id, RequestId receive_id);
  void launch(RequestId send_id, RequestId ticket, bool matched);
  void keep_failure_of(auto action);
  void note_arrival(Request& ticket, sim::Time time);
  void complete_with_followers(RequestId id);
  void complete_handed_over();
  void keep_copy(Request& send);
  void drop_copy(Request& send);

  Agenda& agenda_;
  Requests& requests_;
  network::Network& network_;
  Memory& memory_;
  Places places_;
  EagerLimits eager_limits_;
  std::unique_ptr<Overheads> overheads_;
  std::unique_ptr<Transport> transport_;
  std::exception_ptr failure_;
  Matcher matcher_;
  std::unique_ptr<Shuffler> shuffler_;  // null unless wildcard matches are to vary
  BlockPool copies_;
  std::vector<std::uint32_t> arrived_;
  std::vector<RequestId> seen_;
  Traffic traffic_;
  Storage storage_;
  GpuTransfers gpus_;
};

}  // namespace tutti::kernel
