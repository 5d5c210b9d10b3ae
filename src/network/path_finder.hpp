#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "machine/machine.hpp"
#include "network/flow.hpp"
#include "network/model.hpp"
#include "network/resource.hpp"

namespace tutti::network {

// Applies the model to the platform's routes, and remembers the latest results.
class PathFinder {
 public:
  struct Found {
    std::uint64_t hosts = ~std::uint64_t{0};
    double latency = 0;         // seconds
    float first_bandwidth = 0;  // of the route's first link
    float last_bandwidth = 0;
    bool fills_window = false;  // the TCP window is its limit
    Path path;
  };

  PathFinder(const machine::Machine& platform, const Model& model, Resources& resources,
             std::size_t nodes_in_use);

  // The result is valid until the next call.
  const Found& find(machine::HostId from, machine::HostId to) {
    if (from * paths_per_host >= cache_.size() && cache_.size() < most_cached) grow_cache(from);

    // Ranks take their turns in order and often at one offset, so that walks the cache in order.
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    const std::uint64_t start = std::uint64_t{to - from} * golden_ratio >> 32;
    const std::uint64_t hosts = std::uint64_t{from} << 32 | to;
    Found& found = cache_[(start + from) & (cache_.size() - 1)];
    if (found.hosts != hosts) {
      compute(from, to, found);
      found.hosts = hosts;
    }
    return found;
  }

  // Finds it afresh. `edit`, if there is one, may change the links of the route and of its reverse.
  using Edit = std::function<void(machine::Route& route, bool forward)>;
  void compute(machine::HostId from, machine::HostId to, Found& found, const Edit& edit = {});

 private:
  static constexpr std::size_t paths_per_host = 4;
  static constexpr std::size_t least_cached = 1 << 12;  // but for a few hosts
  static constexpr std::size_t most_cached = 1 << 16;

  static std::size_t first_cache_size(std::size_t hosts);
  void grow_cache(machine::HostId highest_host);
  double add_hops(const machine::Route& route, Weight weight);

  const machine::Machine& platform_;
  const Model& model_;
  Resources& resources_;
  Weight reverse_weight_;
  double further_links_;      // for the latency
  std::vector<Found> cache_;  // its size is a power of two

  machine::Route route_;
  std::vector<Hop> hops_;
  std::vector<std::uint32_t> places_;  // by resource: where it is in hops_, if it is there at all
};

}  // namespace tutti::network
