#include "drivers/program/core_shares.hpp"

#include <algorithm>

namespace tutti::drivers {

// On an XML platform, ranks go round the hosts and have them to themselves.
bool shares_out_cores(const scenario::Options& options) {
  if (!options.bind.empty()) return options.bind == "spread";
  const auto sets_cores = [](std::string_view change) { return change.starts_with("nodes.cores"); };
  return options.ranks_per_host > 0 || !options.hostfile.empty() || !options.hosts.empty() ||
         options.platform.ends_with(".xml") || std::ranges::any_of(options.set, sets_cores);
}

int CoreShares::cores(int rank) {
  const machine::HostId own = scenario_.hosts[rank];
  const std::int64_t cores = scenario_.machine->host_cores(own);
  if (cores == 1 || rank >= scenario_.first_ranks()) return 1;
  if (ranks_by_host_.empty()) {
    ranks_by_host_.resize(std::ranges::max(scenario_.hosts) + 1);
    for (const machine::HostId host : scenario_.first_hosts())
      ++ranks_by_host_[host];
  }
  const std::int64_t slots =
      std::max<std::int64_t>(ranks_by_host_[own], scenario_.options.ranks_per_host);
  return static_cast<int>(std::max<std::int64_t>(cores / slots, 1));
}

void CoreShares::note_threads(int rank, int threads) {
  if (use_.is_threaded && threads <= use_.threads) return;
  use_ = {.threads = threads,
          .cores = cores(rank),
          .is_threaded = true,
          .is_held_to_one = threads == 1 && default_team(rank) < cores(rank)};
}

}  // namespace tutti::drivers
