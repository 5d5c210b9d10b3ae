#include "observe/energy_meter.hpp"

#include <algorithm>
#include <map>

namespace tutti::observe {

bool EnergyMeter::can_measure(const machine::Machine& platform,
                              std::span<const machine::HostId> hosts) {
  return std::ranges::any_of(
      hosts, [&](machine::HostId host) { return platform.power(host).has_value(); });
}

EnergyMeter::EnergyMeter(kernel::Kernel& kernel, const machine::Machine& platform,
                         std::span<const machine::HostId> hosts)
    : kernel_(kernel) {
  std::map<machine::HostId, std::uint32_t> indices;
  for (const machine::HostId host : hosts) {
    const auto [entry, is_new] = indices.try_emplace(host, hosts_.size());
    if (is_new)
      hosts_.push_back(
          {platform.power(host).value_or(machine::Power()), platform.host_cores(host)});
    host_of_rank_.push_back(entry->second);
  }
  kernel.add_observer(*this);
}

double EnergyMeter::Host::joules_until(sim::Time time) const {
  const double load = std::min(1.0, static_cast<double>(computing) / cores);
  return joules + power.watts_at(load) * sim::to_seconds(time - since);
}

void EnergyMeter::began_turn(kernel::Turn turn, kernel::Rank waiter) {
  rank_ = turn.rank;
  waiter_ = waiter;
  hosts_[host_of_rank_[rank_]].is_used = true;
  if (turn.token == kernel::program_token) set_computing(false);
}

void EnergyMeter::set_computing(bool is_computing) {
  if (waiter_ >= std::ssize(computing_)) computing_.resize(waiter_ + 1);
  if (computing_[waiter_] == is_computing) return;
  computing_[waiter_] = is_computing;
  Host& host = hosts_[host_of_rank_[rank_]];
  host.joules = host.joules_until(kernel_.now());
  host.since = kernel_.now();
  host.computing += is_computing ? 1 : -1;
}

double EnergyMeter::joules() const {
  double sum = 0;
  for (const Host& host : hosts_)
    sum += host.is_used ? host.joules_until(kernel_.elapsed()) : 0;
  return sum;
}

}  // namespace tutti::observe
