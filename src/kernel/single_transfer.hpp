#pragma once

#include "kernel/transport.hpp"
#include "network/network.hpp"

namespace tutti::kernel {

// SMPI's protocol: a message is one transfer, and its receiver knows of it as soon as it is sent.
class SingleTransfer final : public Transport {
 public:
  SingleTransfer(const Agenda& agenda, network::Network& network,
                 std::span<const machine::HostId> hosts, std::uint64_t early_limit)
      : agenda_(agenda), network_(network), hosts_(hosts), early_limit_(early_limit) {}

  Timing timing_of(const Request& send) const override {
    const bool is_early = send.size() < early_limit_ && send.complete && send.crosses_network();
    return is_early ? Timing::at_once : Timing::after_match;
  }

  void start(RequestId ticket, const Request& send, bool /*matched*/) override {
    ++moving_;
    network_.start(agenda_.now(), hosts_[send.owner], hosts_[send.mailbox], send.size(),
                   static_cast<std::uint32_t>(ticket));
  }

  sim::Time advance(sim::Time limit, std::vector<std::uint32_t>& arrived,
                    std::vector<RequestId>& /*seen*/) override {
    const sim::Time reached = network_.advance(limit, arrived);
    moving_ -= arrived.size();
    return reached;
  }

 private:
  const Agenda& agenda_;
  network::Network& network_;
  std::span<const machine::HostId> hosts_;
  std::uint64_t early_limit_;
};

}  // namespace tutti::kernel
