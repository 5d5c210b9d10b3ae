#pragma once

#include <vector>

#include "base/event_queue.hpp"
#include "kernel/places.hpp"
#include "network/network.hpp"

namespace tutti::kernel {

// The messages that GPUs move by themselves. Each is one transfer, with no handshake and no part
// for the ranks.
class GpuTransfers {
 public:
  GpuTransfers(network::Network& network, Places places) : network_(network), places_(places) {}

  // A Request has no room for this, and it may have to wait for its receive.
  void describe(RequestId id, Rank from, const Send& send) {
    const auto index = static_cast<std::uint32_t>(id);
    if (index >= transfers_.size()) transfers_.resize(2 * std::size_t{index} + 1);
    transfers_[index] = {.from = {places_.hosts[from], send.gpus.from},
                         .to = {places_.hosts[send.to], send.gpus.to},
                         .bytes = send.data.bytes + send.padding - send.streamed,
                         .manner = send.manner,
                         .is_stream = send.alone && send.manner.protocol < GpuProtocol::copy};
  }

  void start(sim::Time now, RequestId send, RequestId ticket) {
    network_.start(now, transfers_[static_cast<std::uint32_t>(send)],
                   static_cast<std::uint32_t>(ticket));
    ++moving_;
  }

  void pause(sim::Time now, sim::Time duration, RequestId ticket) {
    pauses_.push(now + std::min(duration, sim::horizon + 1 - now),
                 static_cast<std::uint32_t>(ticket));
    ++moving_;
  }

  bool is_busy() const { return moving_ > 0; }
  sim::Time end_of_next_pause() const { return pauses_.next_time(); }

  // Appends the tickets of those that end at this time, which the network has reached.
  void take_ended(sim::Time now, std::vector<std::uint32_t>& ended) {
    const std::size_t others = ended.size();
    std::vector<std::uint32_t>& transfers = network_.ended_on_gpus();
    ended.insert(ended.end(), transfers.begin(), transfers.end());
    transfers.clear();
    while (!pauses_.empty() && pauses_.next_time() == now)
      ended.push_back(pauses_.pop());
    moving_ -= ended.size() - others;
  }

 private:
  network::Network& network_;
  Places places_;
  std::vector<network::GpuTransfer> transfers_;  // by send
  sim::EventQueue<std::uint32_t> pauses_;
  std::size_t moving_ = 0;
};

}  // namespace tutti::kernel
