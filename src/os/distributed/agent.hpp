#pragma once

#include "os/distributed/link.hpp"

namespace tutti::os {

inline constexpr int lost_worker_status = 2;

// Runs one worker's ranks for a coordinator on another machine, until the relay sends an empty
// packet. The ranks end with it, however it ends.
[[noreturn]] void run_agent(Link link);

}  // namespace tutti::os
