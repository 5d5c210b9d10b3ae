#include "report/notes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "base/units.hpp"

namespace tutti::report {
namespace {

using Note = std::optional<std::string>;

Note on_crowded_hosts(const scenario::Scenario& scenario) {
  const machine::Machine& platform = *scenario.machine;
  std::vector<std::uint32_t> ranks(std::ranges::max(scenario.hosts) + 1);
  for (const machine::HostId host : scenario.first_hosts())
    ++ranks[host];
  std::uint64_t crowded = 0;
  machine::HostId first = 0;
  for (machine::HostId host = 0; host < ranks.size(); ++host) {
    if (ranks[host] > 1 && ranks[host] > platform.host_cores(host) && crowded++ == 0) first = host;
  }
  if (crowded == 0) return std::nullopt;
  return fmt::format("more ranks than cores on {}, so they take turns to compute: {} has {} on {}",
                     counted(crowded, "host"), platform.host_name(first),
                     counted(ranks[first], "rank"), counted(platform.host_cores(first), "core"));
}

Note on_unused_speed(const scenario::Scenario& scenario, const kernel::Kernel& kernel) {
  const auto has_one = [&](machine::HostId host) {
    return scenario.machine->has_chosen_speed(host);
  };
  if (kernel.cores().has_priced_flops() || std::ranges::none_of(scenario.first_hosts(), has_one))
    return std::nullopt;
  return "nodes.speed had no effect, as no work was stated in flops. For measured computation, "
         "nodes.core_speed says how many times as fast as this machine's a core is";
}

Note on_costly_polls(const kernel::Kernel& kernel) {
  const sim::Time spent = std::min(kernel.growing_polls().most_spent(), kernel.elapsed());
  if (spent <= kernel.elapsed() / 4) return std::nullopt;
  return fmt::format(
      "one rank's tests and probes took {}. SMPI's model charges far more for a poll than a real "
      "library takes; '--model native' does not",
      show_time(spent));
}

Note on_doubtful_spins(const kernel::Kernel& kernel) {
  const sim::Time skipped = kernel.spins().doubtful_time();
  if (skipped <= kernel.elapsed() / 100) return std::nullopt;
  return fmt::format(
      "a long loop of nothing but polls was taken for a wait, yet it ended with no message. If it "
      "was counting its polls, up to {} of the time are not real",
      show_time(skipped));
}

Note on_tcp_window(const kernel::Kernel& kernel) {
  const std::uint64_t slowed = kernel.network().slowed_by_window();
  if (slowed == 0) return std::nullopt;
  return fmt::format(
      "the TCP window, not the links' bandwidth, set the top speed of {}; "
      "'--cfg network/TCP-gamma:0' lifts it",
      counted(slowed, "long message"));
}

Note on_missing_gpus(const scenario::Scenario& scenario) {
  if (!scenario.options.uses_gpus || scenario.machine->gpus().count > 0) return std::nullopt;
  return "the program is linked with CUDA or NCCL, but the platform has no GPUs; try --platform "
         "h100";
}

}  // namespace

std::vector<std::string> notes_on(const scenario::Scenario& scenario,
                                  const kernel::Kernel& kernel) {
  std::vector<std::string> notes;
  for (const Note& note :
       {on_crowded_hosts(scenario), on_unused_speed(scenario, kernel), on_costly_polls(kernel),
        on_doubtful_spins(kernel), on_tcp_window(kernel), on_missing_gpus(scenario)}) {
    if (note) notes.push_back(*note);
  }
  return notes;
}

}  // namespace tutti::report
