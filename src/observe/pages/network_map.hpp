#pragma once

#include <span>

#include "machine/machine.hpp"
#include "observe/pages/page.hpp"
#include "observe/profile/profile.hpp"

namespace tutti::pages {

// What scripts/run_network.js draws; its size is bounded. `hosts` has the host of each rank.
Json network_map(const machine::Machine& platform, std::span<const machine::HostId> hosts,
                 const observe::Profile& profile);

}  // namespace tutti::pages
