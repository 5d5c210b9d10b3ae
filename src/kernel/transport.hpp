#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "kernel/absences.hpp"
#include "kernel/agenda.hpp"
#include "kernel/chance.hpp"
#include "kernel/protocol.hpp"
#include "kernel/request_index.hpp"
#include "network/network.hpp"

namespace tutti::kernel {

// How an MPI library puts messages on the wire, in models that go into that.
//
// An eager message is one transfer. Any other is three: an announcement, the receiver's answer once
// it has a buffer, and the rest of the data. What one rank sends to another goes in order, so an
// answer waits behind all the data that are already on their way in its direction.
class Transport {
 public:
  Transport(const Agenda& agenda, network::Network& network,
            std::span<const platform::HostId> hosts, const TransportRules& rules);

  // `ticket` names the message until `advance` gives it back.
  void send_eagerly(RequestId ticket, Rank from, Rank to, std::uint64_t bytes);
  void announce(RequestId ticket, Rank from, Rank to, std::uint64_t bytes);

  // When the receiver learnt of the message, or sim::never if it has yet to.
  sim::Time seen_at(RequestId ticket) { return parcel_of(ticket).seen_at; }

  // Once it does, `send` is added to `newly_seen`. With no_request, nothing is.
  void report_when_seen(RequestId ticket, RequestId send) { parcel_of(ticket).reported = send; }
  std::vector<RequestId>& newly_seen() { return newly_seen_; }

  // An announced message has met its receive.
  void accept(RequestId ticket);

  // It never will. True if the ticket is free at once.
  bool withdraw(RequestId ticket);

  // As Network::advance, but for whole messages.
  sim::Time advance(sim::Time limit, std::vector<std::uint32_t>& arrived);

  // The messages that have been announced, and go no further until they meet their receive.
  std::size_t unanswered() const { return unanswered_; }

  // Null if there is progress in the background.
  Absences* absences() { return rules_.background_progress ? nullptr : &absences_; }

  // Sends the next thing that was waiting for the rank to call MPI again, and gives its ticket, or
  // else no_request.
  RequestId catch_up(Rank rank);

 private:
  enum class Stage : std::uint8_t { announcement, unanswered, answer, data };

  struct Parcel {
    Rank sender = 0;
    Rank receiver = 0;
    std::uint64_t left = 0;   // of the message, for later stages
    std::uint64_t bytes = 0;  // of this stage
    sim::Time departure = 0;
    Stage stage = Stage::data;
    bool accepted = false;
    bool withdrawn = false;
    RequestId reported = no_request;
    sim::Time seen_at = sim::never;

    Rank from() const { return stage == Stage::answer ? receiver : sender; }
    Rank to() const { return stage == Stage::answer ? sender : receiver; }
  };

  // The network runs ahead of the agenda until its arrivals are handed over.
  sim::Time now() const { return std::max(now_, agenda_.now()); }

  Parcel& parcel_of(RequestId ticket);
  bool arrive(RequestId ticket);
  void go_on(RequestId ticket, Stage stage);
  void dispatch(RequestId ticket);
  void put_on_wire(RequestId ticket);

  const Agenda& agenda_;
  network::Network& network_;
  std::span<const platform::HostId> hosts_;
  TransportRules rules_;
  Absences absences_;
  std::vector<Parcel> parcels_;             // by ticket
  std::vector<sim::Time> next_injections_;  // by host
  RequestIndex queues_;                     // for a connection, or for a rank's return
  std::vector<RequestId> newly_seen_;
  sim::Time now_ = 0;
  std::size_t unanswered_ = 0;
  Chance chance_{rules_.seed};
};

}  // namespace tutti::kernel
