#pragma once

#include <map>

#include "base/slab.hpp"
#include "kernel/chance.hpp"
#include "kernel/keyed_queues.hpp"
#include "kernel/protocol.hpp"
#include "kernel/transport.hpp"
#include "network/network.hpp"

namespace tutti::kernel {

// The native model's protocol, which is that of real MPI libraries.
//
// An eager message is one transfer. Any other is three: an announcement, the receiver's answer once
// it has a buffer, and the rest of the data. Over a stream such as TCP's, what one rank sends to
// another goes in order, so an answer waits behind all the data that are already on their way in
// its direction. Where the receiver fetches the data, inside a node or by RDMA, they have their own
// order. A stream takes the end of the data into its socket's buffer, and the sender goes on.
// An announcement that is unread (see Absences) is answered after the sends that its receiver posts
// before it waits, so both directions of such an exchange are busy at once.
//
// A rank learns of a message when it arrives. Only probes and receives from any source can tell, so
// until a rank makes one, its messages are matched as soon as they are sent. That gives the same
// times, and saves a copy.
class EagerRendezvous final : public Transport {
 public:
  EagerRendezvous(const Agenda& agenda, Requests& requests, Matcher& matcher,
                  network::Network& network, Places places, const Protocol& protocol);

  Timing timing_of(const Request& send) const override;
  void start(RequestId ticket, const Request& send, bool matched) override;
  sim::Time advance(sim::Time limit, std::vector<std::uint32_t>& arrived,
                    std::vector<RequestId>& seen) override;
  bool is_rendezvous(const Request& send) const override;
  void accept(RequestId ticket) override;
  bool withdraw(RequestId ticket) override;
  void order_by_arrival(Rank mailbox) override;
  void await_arrival(RequestId send_id) override;
  Absences* absences() override { return rules_.background_progress ? nullptr : &absences_; }
  RequestId catch_up(Rank rank) override;
  bool awaits_reading(Rank rank) const override {
    return !rules_.rdma && !absences_.is_reading(rank);
  }
  std::vector<RequestId> unread(Rank rank) const override;
  void read(Rank rank) override;

 private:
  // The overflow is the part of the data that must leave before the rest fits a socket's buffer.
  enum class Stage : std::uint8_t { announcement, unanswered, answer, overflow, data };

  using ParcelId = KeyedQueues::Id;

  // Parcels wait in order for their connection, or for a rank to call MPI.
  enum class Lane : std::uint8_t { sent, fetched, until_return };

  // A message, from its start until its last transfer has arrived.
  struct Parcel {
    Rank sender = 0;
    Rank receiver = 0;
    std::uint64_t left = 0;   // of the message, for later stages
    std::uint64_t bytes = 0;  // of this stage
    sim::Time departure = 0;
    Stage stage = Stage::data;
    bool accepted = false;
    bool eager = false;
    std::uint8_t uncached = 0;
    RequestId ticket = no_request;
    Lane lane = Lane::sent;
    bool withdrawn = false;
    RequestId unseen_send = no_request;  // waits for the first transfer to arrive
    sim::Time seen_at = sim::never;

    Rank from() const { return stage == Stage::answer ? receiver : sender; }
    Rank to() const { return stage == Stage::answer ? sender : receiver; }
  };

  // The network runs ahead of the agenda until its arrivals are handed over.
  sim::Time now() const { return std::max(now_, agenda_.now()); }

  Parcel& parcel_of(RequestId early_transfer) { return parcels_[requests_[early_transfer].parcel]; }
  void prefetch_arrivals() const;
  bool arrive(ParcelId id, std::vector<RequestId>& seen);
  bool is_unread(const Parcel& parcel) const;
  void go_on(ParcelId id, Stage stage);
  void dispatch(ParcelId id);
  void fill_socket(Parcel& parcel);
  void put_on_wire(ParcelId id);
  auto waits_for(Rank rank) const;

  const Agenda& agenda_;
  Requests& requests_;
  Matcher& matcher_;
  network::Network& network_;
  Places places_;
  EagerLimits eager_limits_;
  TransportRules rules_;
  Absences absences_;
  Slab<Parcel> parcels_;
  std::vector<sim::Time> next_injections_;  // by host
  KeyedQueues queues_;
  std::multimap<Rank, ParcelId> unread_;  // announcements that have met their receives
  std::vector<bool> by_arrival_;          // by rank; empty until one matches in that order
  sim::Time now_ = 0;
  Chance chance_{rules_.seed};
};

}  // namespace tutti::kernel
