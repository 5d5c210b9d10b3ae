#include "frontends/loader/spare_ranks.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace tutti::loader {

void place_spare_ranks(scenario::Scenario& scenario) {
  using Core = std::pair<machine::HostId, std::uint32_t>;
  // These describe each rank, and need to know them all from the start.
  if (scenario.keeps_history() || scenario.is_recorded() || !scenario.options.compute_from.empty())
    scenario.options.spare_ranks = 0;
  const std::size_t wanted = scenario.options.spare_ranks;
  if (wanted == 0) return;
  const machine::Machine& platform = *scenario.machine;
  std::vector<Core> first(scenario.hosts.size());
  for (std::size_t rank = 0; rank < first.size(); ++rank)
    first[rank] = {scenario.hosts[rank], scenario.cores[rank]};

  std::vector<machine::HostId> hosts = scenario.hosts;
  if (scenario.options.hostfile.empty() && scenario.options.hosts.empty()) {
    const auto most = std::min<std::size_t>(platform.host_count(), first.size() + wanted);
    std::ranges::copy(platform.first_hosts(most), std::back_inserter(hosts));
  }
  std::set<Core> taken(first.begin(), first.end());
  std::vector<Core> free;
  for (const machine::HostId host : hosts) {
    for (std::uint32_t core = 0; core < platform.host_cores(host) && free.size() < wanted; ++core) {
      if (taken.emplace(host, core).second) free.emplace_back(host, core);
    }
  }

  const std::vector<Core>& round = free.empty() ? first : free;
  for (std::size_t spare = 0; spare < wanted; ++spare) {
    scenario.hosts.push_back(round[spare % round.size()].first);
    scenario.cores.push_back(round[spare % round.size()].second);
  }
}

}  // namespace tutti::loader
