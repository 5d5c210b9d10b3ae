#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <mutex>

#include "os/spin_lock.hpp"

namespace tutti::drivers {

// Says how busy a neighbour on the physical core is, from os::probe_crowding. What a probe gives
// with no neighbour differs between processors, so it is taken from the lowest so far. Zeroed
// memory is a new one.
class CrowdingScale {
 public:
  bool is_new() const { return probes_ == 0; }
  float worst_lately() const { return worst_; }

  // From 0 to 1. Even a neighbour that hardly slows the probe takes half of the core's buffers.
  float rate(double probe) {
    const std::lock_guard lock(lock_);
    const double place = std::log(probe / lowest_probe) / bin_width;
    ++counts_[static_cast<std::size_t>(std::clamp(place, 0.0, bins - 1.0))];
    if (++probes_ < 64 || probes_ % 64 == 0) find_calm();
    constexpr double within_error = 0.06;
    constexpr double fully_busy = 0.35;
    const double excess = (probe / calm_ - 1 - within_error) / (fully_busy - within_error);
    const auto crowding = static_cast<float>(std::clamp(excess, 0.0, 1.0));
    worst_ = std::max(crowding, worst_ * 0.998F);
    return crowding;
  }

 private:
  static constexpr std::size_t bins = 256;
  static constexpr double lowest_probe = 0.3;
  static constexpr double bin_width = 0.015;

  // The lowest 2% may be freaks.
  void find_calm() {
    std::size_t bin = 0;
    for (std::uint64_t below = counts_[0]; below <= probes_ / 50;)
      below += counts_[++bin];
    calm_ = lowest_probe * std::exp((static_cast<double>(bin) + 0.5) * bin_width);
  }

  os::SpinLock lock_;  // for workers
  std::array<std::uint64_t, bins> counts_{};
  std::uint64_t probes_ = 0;
  double calm_ = 0;
  float worst_ = 0;
};

}  // namespace tutti::drivers
