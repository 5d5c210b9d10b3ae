#pragma once

// Small experiments on the core that runs this thread.

#include <cstdint>

namespace tutti::os {

// The time of instructions that fill the core, over that of a chain that leaves it nearly idle. The
// clock's rate cancels out, so it rises only while another thread shares the physical core, maybe
// from outside this virtual machine. It takes about a microsecond.
double probe_crowding();

// The bytes a second at which this core streams from memory. It takes a few milliseconds.
double probe_stream_rate();

std::uint64_t last_level_cache();

// So far: this thread's page faults, and the most memory that the process has held.
struct PageFaults {
  long count = 0;
  long peak_kib = 0;
};
PageFaults count_page_faults();

}  // namespace tutti::os
