#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernel/kernel.hpp"
#include "machine/machine.hpp"

namespace tutti::observe {

// What the hosts that have ranks draw. A core is busy while a rank computes on it.
class EnergyMeter final : kernel::Observer {
 public:
  // Whether any of the hosts has figures of power. The others count as drawing none.
  static bool can_measure(const machine::Machine& platform, std::span<const machine::HostId> hosts);

  EnergyMeter(kernel::Kernel& kernel, const machine::Machine& platform,
              std::span<const machine::HostId> hosts);

  // From the start until now.
  double joules() const;

 private:
  struct Host {
    machine::Power power;
    std::uint32_t cores = 1;
    bool is_used = false;  // a spare rank may never run
    std::uint32_t computing = 0;
    sim::Time since = 0;
    double joules = 0;  // until `since`

    double joules_until(sim::Time time) const;
  };

  void began_turn(kernel::Turn turn, kernel::Rank waiter) override;
  void computes(const kernel::Work& /*work*/) override { set_computing(true); }
  void sets_out() override { set_computing(true); }
  void posted_send(kernel::RequestId /*id*/, const kernel::Send& /*send*/) override {}
  void posted_receive(kernel::RequestId /*id*/, const kernel::Receive& /*receive*/) override {}
  void opened(kernel::RequestId /*id*/) override {}
  void closed(kernel::RequestId /*id*/) override {}
  void polled(const kernel::PollTarget& /*target*/, bool /*found*/) override {}
  void reads_clock() override {}

  void set_computing(bool is_computing);

  const kernel::Kernel& kernel_;
  std::vector<Host> hosts_;
  std::vector<std::uint32_t> host_of_rank_;  // in `hosts_`
  std::vector<bool> computing_;              // by waiter
  kernel::Rank rank_ = 0;
  kernel::Rank waiter_ = 0;
};

}  // namespace tutti::observe
