#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "machine/inside.hpp"

namespace tutti::network {

// What moving data costs inside a node and through its NICs: see docs/native-model.md. Times are
// in seconds, and bandwidths in bytes per second.
struct NodeModel {
  std::array<double, 3> latency{};  // by machine::Nearness
  double transfer_bandwidth = 0;    // of one long message that no cache holds
  double cache_gain = 1;            // how many times as fast a core handles what is in its cache
  double cache_reach = 1;           // how many times its share of the cache a rank can keep there

  double efficiency = 1;      // the part of the memory's peak that streams reach
  double copy_load = 1;       // bytes of memory traffic for each byte that is copied
  double eager_load = 1;      // a factor on that for an eager message
  double cache_load = 1;      // and for a long one that goes from cache to cache
  double socket_load = 1;     // and between sockets
  double node_bandwidth = 0;  // of all transfers together; unless it is 0, it replaces those five

  std::uint32_t rails = 1;         // the NICs that one long message can use
  double flow_bandwidth = 0;       // the most that one transfer gets from them; 0 for no limit
  double nic_latency = 0;          // of both ends together
  std::uint64_t inline_limit = 0;  // a NIC has to fetch a longer payload from memory
  double fetch_latency = 0;

  // The part of a rank's data that has to come from memory, if it goes through so many bytes.
  double uncached(const machine::Inside& inside, std::uint64_t footprint) const {
    const double kept = cache_reach * inside.cache;
    const auto bytes = static_cast<double>(footprint);
    return bytes <= kept ? 0 : 1 - kept / bytes;
  }

  // A factor on the time that a core takes for data from memory.
  double cache_factor(double uncached) const { return uncached + (1 - uncached) / cache_gain; }
};

}  // namespace tutti::network
