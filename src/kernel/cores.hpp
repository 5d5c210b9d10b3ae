#pragma once

#include <cstdint>
#include <queue>
#include <span>
#include <tuple>
#include <vector>

#include "base/event_queue.hpp"
#include "kernel/agenda.hpp"
#include "kernel/protocol.hpp"
#include "machine/machine.hpp"

namespace tutti::kernel {

// Computation on hosts. Where k ranks compute on c cores, each goes at min(1, c / k) of the host's
// speed. A rank that always has a steady core to itself simply sleeps.
class Cores {
 public:
  // The protocol must outlive this.
  Cores(Agenda& agenda, const machine::Machine& platform, std::span<const machine::HostId> hosts,
        const Protocol& protocol)
      : agenda_(agenda), platform_(platform), hosts_(hosts), protocol_(protocol) {}

  // `waiter` gets a turn when the rank's work, and `delay` on top, is done.
  // Throws InputError if its host has no speed.
  void start(Rank rank, Work work, Rank waiter, sim::Time delay);

  // Whether the hosts' speeds in flop/s have counted so far.
  bool has_priced_flops() const { return has_priced_flops_; }

  bool busy() const { return !changes_.empty(); }
  std::size_t tasks() const { return started_ - ended_; }
  sim::Time next_change() const { return changes_.next_time(); }

  // The agenda has reached `next_change`.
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
  double seconds_on_free_core(Rank rank, Work work) const;
  void find_shared_hosts();
  void catch_up(SharedHost& host);
  void plan(std::uint32_t index);

  Agenda& agenda_;
  const machine::Machine& platform_;
  std::span<const machine::HostId> hosts_;
  const Protocol& protocol_;
  bool has_priced_flops_ = false;
  bool surveyed_ = false;
  std::vector<SharedHost> shared_;
  std::vector<std::uint32_t> shared_of_rank_;  // empty if no host is shared
  sim::EventQueue<std::uint32_t> changes_;
  std::uint64_t started_ = 0;
  std::uint64_t ended_ = 0;
};

}  // namespace tutti::kernel
