#include "kernel/protocol.hpp"

#include <algorithm>

namespace tutti::kernel {

sim::Time time_for(const CallCost& cost, std::uint64_t bytes) {
  if (cost.empty()) return 0;
  const auto next = std::ranges::lower_bound(cost, bytes, {}, &CostStep::above);
  const CostStep& step = next == cost.begin() ? *next : next[-1];
  const double seconds = step.seconds + step.seconds_per_byte * static_cast<double>(bytes);
  return sim::from_seconds(std::max(seconds, 0.0));
}

double Protocol::slowdown(const machine::Machine& platform, machine::HostId host) const {
  const double speed = platform.host_speed(host);
  const bool by_flops = real_speed > 0 && speed > 0;
  return 1 / core_speed / (by_flops ? speed / real_speed : platform.core_speed(host));
}

}  // namespace tutti::kernel
