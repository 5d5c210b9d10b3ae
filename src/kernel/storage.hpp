#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "base/event_queue.hpp"
#include "kernel/protocol.hpp"
#include "machine/machine.hpp"

namespace tutti::kernel {

// How long accesses to files take. Their bytes queue for their host's way to the file system, and
// for the file system itself.
class Storage {
 public:
  explicit Storage(const Protocol& protocol)
      : latency_(protocol.storage_latency),
        bandwidth_(protocol.storage_bandwidth),
        host_bandwidth_(protocol.storage_host_bandwidth) {}

  void start(sim::Time now, machine::HostId host, std::uint64_t bytes, std::uint32_t ticket) {
    sim::Time end = now;
    if (bytes > 0) {
      end = std::max(queue_up(busy_until_, now, bytes, bandwidth_),
                     queue_up(host_busy_until_[host], now, bytes, host_bandwidth_));
    }
    ends_.push(end + latency_, ticket);
  }

  bool is_busy() const { return !ends_.empty(); }
  sim::Time next_end() const { return ends_.next_time(); }

  // Appends the tickets of the accesses that end at this time.
  void take_ended(sim::Time now, std::vector<std::uint32_t>& ended) {
    while (!ends_.empty() && ends_.next_time() == now)
      ended.push_back(ends_.pop());
  }

 private:
  static sim::Time queue_up(sim::Time& busy_until, sim::Time now, std::uint64_t bytes,
                            double bandwidth) {
    const sim::Time duration = sim::from_seconds(static_cast<double>(bytes) / bandwidth);
    busy_until = std::min(std::max(busy_until, now) + duration, sim::horizon + 1);
    return busy_until;
  }

  sim::Time latency_;
  double bandwidth_;
  double host_bandwidth_;
  sim::Time busy_until_ = 0;
  std::map<machine::HostId, sim::Time> host_busy_until_;
  sim::EventQueue<std::uint32_t> ends_;
};

}  // namespace tutti::kernel
