#pragma once

#include <cstdint>
#include <queue>
#include <set>
#include <tuple>
#include <vector>

#include "base/event_queue.hpp"
#include "kernel/agenda.hpp"
#include "kernel/places.hpp"
#include "kernel/protocol.hpp"
#include "network/network.hpp"

namespace tutti::kernel {

// Computation on hosts. Where k ranks compute on c cores, each goes at min(1, c / k) of the host's
// speed. A rank that always has a steady core to itself simply sleeps.
//
// Work with memory traffic is also a stream through the rank's memory domain, at no more than the
// rate that it would have alone. It is done when both its core and its stream are.
class Cores {
 public:
  // The protocol must outlive this.
  Cores(Agenda& agenda, network::Network& network, Places places, const Protocol& protocol)
      : agenda_(agenda),
        network_(network),
        platform_(network.platform()),
        places_(places),
        protocol_(protocol) {}

  // `waiter` gets a turn when the rank's work, and `delay` on top, is done. It has been at it for
  // `served` already. Throws InputError if its host has no speed.
  void start(Rank rank, Work work, Rank waiter, sim::Time delay, sim::Time served = 0);

  bool shares_core(Rank rank);

  // Whether the hosts' speeds in flop/s have counted so far.
  bool has_priced_flops() const { return has_priced_flops_; }

  // What the work takes on a free core, and what it would if memory took no time.
  double seconds_on_free_core(Rank rank, Work work) const;
  double seconds_of_core(Rank rank, Work work) const {
    return seconds_on_free_core(rank, {work.amount, work.unit});
  }

  bool is_streaming() const { return streams_ > 0; }
  bool busy() const { return !changes_.empty() || is_streaming(); }
  std::size_t tasks() const { return started_ - ended_ + streams_; }
  sim::Time next_change() const { return changes_.next_time(); }

  // The agenda has reached `next_change`, or the end of a stream.
  void advance();

 private:
  // The progress at which it ends, its place in the order of starting, and its waiter.
  using Task = std::tuple<double, std::uint64_t, Rank>;

  // All its tasks go at one rate, so one number tells how far each has come.
  struct SharedHost {
    machine::HostId id = 0;
    std::priority_queue<Task, std::vector<Task>, std::greater<>> tasks;
    double progress = 0;  // in picoseconds of a whole core
    double rate = 0;
    sim::Time updated = 0;
    sim::Time next_change = sim::never;
  };

  static constexpr std::uint32_t unshared = ~std::uint32_t{0};

  bool is_priced_in_flops(Work work) const;
  void end_part(Rank waiter);
  void find_shared_hosts();
  void catch_up(SharedHost& host);
  void plan(std::uint32_t index);

  Agenda& agenda_;
  network::Network& network_;
  const machine::Machine& platform_;
  Places places_;
  const Protocol& protocol_;
  bool has_priced_flops_ = false;
  bool surveyed_ = false;
  std::vector<SharedHost> shared_;
  std::vector<std::uint32_t> shared_of_rank_;  // empty if no host is shared
  sim::EventQueue<std::uint32_t> changes_;
  std::uint64_t started_ = 0;
  std::uint64_t ended_ = 0;
  std::size_t streams_ = 0;
  std::set<Rank> in_two_parts_;  // waiters for both a stream and a shared core
};

}  // namespace tutti::kernel
