#pragma once

#include <span>
#include <utility>
#include <vector>

#include "base/event_queue.hpp"
#include "kernel/chance.hpp"
#include "kernel/protocol.hpp"
#include "kernel/requests.hpp"
#include "network/network.hpp"

namespace tutti::kernel {

// The time that ranks spend inside the library for each message, in models that charge it.
//
// A progress task may not wait, so nobody sleeps here. Instead a rank is busy until some instant:
// what it posts meanwhile is held back, and whatever else takes it time starts only then.
class Overheads {
 public:
  // The protocol must outlive this.
  Overheads(const Protocol& protocol, Requests& requests, network::Network& network, Places places)
      : protocol_(protocol),
        requests_(requests),
        network_(network),
        node_model_(network.node_model()),
        places_(places),
        eager_limits_(protocol, places),
        rules_(protocol.transport.value_or(TransportRules{})),
        chance_(~rules_.seed) {}

  sim::Time busy_until(Rank rank) const {
    return rank < std::ssize(busy_until_) ? busy_until_[rank] : 0;
  }

  sim::Time busy_until_latest() const;

  // Keeps the rank busy for this long, from now or from when it is next free.
  void occupy(Rank rank, sim::Time now, sim::Time duration = 0);

  // Notes in a send's request which way it takes, and how much of its data is in a cache.
  void locate(Request& request, const Send& send) const;

  void charge(const Request& request, sim::Time now, const Send& send);
  void charge(Rank rank, sim::Time now, Handling handling);

  // Holds the request back if its owner is busy, and says whether it did.
  bool hold(RequestId id, sim::Time now);
  bool holds_any() const { return !held_.empty(); }
  sim::Time next_due() const { return held_.next_time(); }
  RequestId take_due() { return held_.pop(); }

  // The held request that comes after `skipped` others, or null.
  const Request* upcoming(std::size_t skipped) const {
    const RequestId* const id = held_.upcoming(skipped);
    return id == nullptr ? nullptr : &requests_[*id];
  }

  // Charges for the eager messages among these complete requests, in the order of their arrival.
  void collect(Rank rank, std::span<const RequestId> ids, sim::Time now);

 private:
  sim::Time cost_of(const Request& request, const Send& send) const;
  double uncached(Rank rank, std::uint64_t footprint) const;
  const WayCosts& way_of(const Request& request) const {
    return request.between_nodes ? rules_.between_nodes : rules_.inside_node;
  }
  sim::Time jitter() { return sim::from_seconds(chance_.delay(rules_.jitter)); }

  struct LastSend {
    Rank rank = 0;
    sim::Time began = 0;
    sim::Time ended = 0;
  };

  const Protocol& protocol_;
  Requests& requests_;
  network::Network& network_;
  const network::NodeModel* node_model_;
  Places places_;
  EagerLimits eager_limits_;
  TransportRules rules_;
  Chance chance_;
  LastSend last_send_;
  std::vector<sim::Time> busy_until_;  // by rank
  sim::EventQueue<RequestId> held_;
  std::vector<std::pair<sim::Time, sim::Time>> collected_;  // arrival and cost
};

}  // namespace tutti::kernel
