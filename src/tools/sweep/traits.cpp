#include "tools/sweep/traits.hpp"

#include <fmt/core.h>

#include "base/input_error.hpp"
#include "tools/points/digest.hpp"

namespace tutti::tools {
namespace {

std::string placement_in(const scenario::Scenario& scenario) {
  std::string places;
  for (int rank = 0; rank < scenario.ranks(); ++rank) {
    const machine::Inside& inside = scenario.machine->inside(scenario.hosts[rank]);
    places +=
        fmt::format("{} {} {} {} {} {}\n", scenario.host_name(rank), scenario.cores[rank],
                    inside.cores, inside.sockets, inside.numa_domains, inside.cores_per_cache);
  }
  return digest_of(places);
}

// Of a middling message from the first rank to the last.
double seconds_on_wires(const scenario::Scenario& scenario) try {
  constexpr double bytes = 16 << 10;
  machine::Route route;
  scenario.machine->route(scenario.hosts.front(), scenario.hosts.back(), route);
  double seconds = 0;
  for (const machine::Link& link : route)
    seconds += link.latency + bytes / link.bandwidth;
  return seconds;
} catch (const InputError&) {
  return 0;  // the program may never need that route
}

}  // namespace

Traits traits_of(const scenario::Scenario& scenario) {
  const double core_speed =
      scenario.options.core_speed * scenario.machine->core_speed(scenario.hosts.front());
  return {.kin = fmt::format("{} {} {}", scenario.measures_computation,
                             static_cast<int>(scenario.shared_malloc), scenario.fold_from),
          .is_measured = scenario.measures_computation,
          .placement = placement_in(scenario),
          .slowness = {1 / core_speed, seconds_on_wires(scenario)}};
}

}  // namespace tutti::tools
