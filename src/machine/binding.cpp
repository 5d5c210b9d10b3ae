#include "machine/binding.hpp"

#include <algorithm>

namespace tutti::machine {

std::vector<std::uint32_t> bind_ranks(const Machine& platform, std::span<const HostId> hosts,
                                      Binding binding) {
  if (hosts.empty()) return {};
  std::vector<std::uint32_t> ranks_on(std::ranges::max(hosts) + 1);
  std::vector<std::uint32_t> cores;
  cores.reserve(hosts.size());
  for (const HostId host : hosts)
    cores.push_back(ranks_on[host]++);
  if (binding == Binding::compact) return cores;

  for (std::size_t rank = 0; rank < hosts.size(); ++rank) {
    const std::uint64_t room = platform.host_cores(hosts[rank]);
    const std::uint32_t ranks = ranks_on[hosts[rank]];
    if (ranks < room) cores[rank] = cores[rank] * room / ranks;
  }
  return cores;
}

}  // namespace tutti::machine
