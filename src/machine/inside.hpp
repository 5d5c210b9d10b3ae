#pragma once

#include <algorithm>
#include <cstdint>

#include "machine/link.hpp"

namespace tutti::machine {

// Where a rank runs. If a node has more ranks than cores, the numbers go on past the last core, and
// stand for the first ones again.
struct Place {
  HostId host = 0;
  std::uint32_t core = 0;
};

// The smallest part of a node that holds two cores.
enum class Nearness : std::uint8_t { cache, socket, node };

// The inside of a node. Sockets, memory domains, caches and NICs each serve an equal run of cores.
struct Inside {
  std::uint32_t cores = 1;
  std::uint32_t sockets = 1;
  std::uint32_t numa_domains = 1;     // in the node; a multiple of `sockets`
  std::uint32_t cores_per_cache = 0;  // of the last level; 0 for those of a memory domain
  double cache = 2 << 20;             // bytes for each core, of all levels together
  double memory_bandwidth = 0;        // the node's peak in bytes per second; 0 if it is not known
  std::uint32_t nics = 1;
  double memory_speed = 1;  // a factor on that peak, and on how fast one core is served

  // Current servers have about 4 GB/s for each core.
  double peak_bandwidth() const {
    return memory_speed * (memory_bandwidth > 0 ? memory_bandwidth : std::max(100e9, 4e9 * cores));
  }

  // Which of so many equal parts holds the core.
  std::uint32_t part_of(std::uint32_t core, std::uint32_t parts) const {
    return parts == 1 ? 0 : std::uint64_t{core < cores ? core : core % cores} * parts / cores;
  }
  std::uint32_t socket_of(std::uint32_t core) const { return part_of(core, sockets); }
  std::uint32_t domain_of(std::uint32_t core) const { return part_of(core, numa_domains); }

  Nearness nearness(std::uint32_t one, std::uint32_t other) const {
    if (socket_of(one) != socket_of(other)) return Nearness::node;
    const bool share_cache =
        domain_of(one) == domain_of(other) &&
        (cores_per_cache == 0 || one % cores / cores_per_cache == other % cores / cores_per_cache);
    return share_cache ? Nearness::cache : Nearness::socket;
  }
};

}  // namespace tutti::machine
