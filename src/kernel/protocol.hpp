#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/time.hpp"
#include "kernel/places.hpp"
#include "kernel/vocabulary.hpp"
#include "machine/machine.hpp"

namespace tutti::kernel {

// The price of a call, for messages of more than `above` bytes.
struct CostStep {
  std::uint64_t above = 0;
  double seconds = 0;
  double seconds_per_byte = 0;
};

// By increasing size. The first step also serves smaller messages; with none, the call is free.
using CallCost = std::vector<CostStep>;

sim::Time time_for(const CallCost& cost, std::uint64_t bytes);

struct CallCosts {
  CallCost send;        // blocking, and either eager or synchronous
  CallCost start_send;  // non-blocking
  CallCost receive;     // of an eager message, paid by the call that completes the receive
};

// Seconds for each byte that the library handles within a rank.
struct HandlingCosts {
  double copy = 0;
  double pack = 0;  // gathering or scattering what is not in one piece
  double reduce = 0;
  double fresh = 0;  // of a temporary buffer from this size on:
  std::uint64_t fresh_limit = 0;
  double block = 0;       // for each block, not byte
  double collective = 0;  // for each one that is started
};

// The seconds that a message's way adds to the price of its calls.
struct WayCosts {
  double at_each_end = 0;
  double per_eager_byte = 0;  // for the sender
  double rendezvous = 0;      // likewise
};

// See EagerRendezvous.
struct TransportRules {
  std::uint64_t first_fragment = 0;                // bytes that travel with an announcement
  std::optional<std::uint64_t> local_eager_limit;  // in place of the protocol's, inside a node
  bool rdma = false;  // between nodes too, the data of a rendezvous let other messages pass
  std::uint64_t socket_buffer = 0;  // otherwise their send ends when only this much is left
  WayCosts inside_node;
  WayCosts between_nodes;
  sim::Time injection_gap = 0;       // between two messages that leave one NIC
  double start_skew = 0;             // the seconds over which the ranks' starts are spread
  bool background_progress = false;  // otherwise only inside MPI calls
  double jitter = 0;  // the mean seconds by which a rank starts, or ends a wait, late
  double noise = 0;   // the mean delay of a transfer, as a fraction
  std::uint64_t seed = 0;
};

// What a model says of the MPI library, as network::Model does of the wires.
struct Protocol {
  std::uint64_t eager_limit = 0;  // a standard send of fewer bytes does not wait for its receiver
  std::uint64_t early_limit = 0;  // an eager one of fewer bytes travels before it is matched
  sim::Time start_cost = 0;       // of MPI_Init
  sim::Time clock_cost = 0;       // of reading a clock
  sim::Time poll_cost = 0;        // of a test
  sim::Time probe_cost = 0;       // likewise
  bool skips_spins = false;       // see Spins; otherwise see GrowingPolls
  bool polls_grow = true;         // if not, failures count only for MPI_Testany
  sim::Time shortest_burst = 0;   // computation is charged once it adds up to this
  double real_speed = 0;          // of this machine in flop/s; 0 if it is as fast as any host
  double core_speed = 1;          // divides what is timed on this machine, as a node's own does

  // The file system: see docs/files.md. Bandwidths are in bytes per second.
  sim::Time storage_latency = 500 * sim::microsecond;
  double storage_bandwidth = 10e9;
  double storage_host_bandwidth = 1e9;

  std::vector<CallCosts> call_costs;         // none if calls are free; the first is the model's own
  std::vector<std::uint32_t> costs_by_rank;  // indices of the above; none if all have the first

  HandlingCosts handling;                   // counts only where there are call costs
  std::optional<TransportRules> transport;  // without it, a message is one transfer

  std::optional<std::uint64_t> shuffle_seed;  // see Shuffler

  // Its delays are overheads, which only a model with call costs keeps.
  void shuffle_wildcards(std::uint64_t seed) {
    shuffle_seed = seed;
    if (call_costs.empty()) call_costs.emplace_back();
  }

  // The seconds that a core of the host takes for one second's computation on this machine.
  double slowdown(const machine::Machine& platform, machine::HostId host) const;

  const CallCosts& call_costs_of(std::size_t rank) const {
    return call_costs[rank < costs_by_rank.size() ? costs_by_rank[rank] : 0];
  }
};

// Which sends do not wait for their receivers.
class EagerLimits {
 public:
  EagerLimits(const Protocol& protocol, Places places)
      : places_(places),
        usual_(protocol.eager_limit),
        local_(protocol.transport ? protocol.transport->local_eager_limit.value_or(usual_)
                                  : usual_) {}

  std::uint64_t between(Rank from, Rank to) const {
    return local_ != usual_ && places_.share_node(from, to) ? local_ : usual_;
  }

  // A rank in another process relies on this, and does not ask the kernel about such a send.
  bool completes_at_once(Rank from, const Send& send) const {
    return send.mode == SendMode::buffered ||
           (send.mode == SendMode::standard && !send.alone &&
            send.data.bytes + send.padding < between(from, send.to));
  }

 private:
  Places places_;
  std::uint64_t usual_;
  std::uint64_t local_;
};

}  // namespace tutti::kernel
