#pragma once

// Finds out how many bytes the running code would fetch from memory through a cache of a given
// size. A sample of its pages is protected, and only the few that were touched last are left open.
// So a fault stands for a miss, and for as many bytes as there are for each page of the sample.
//
// The program notices nothing. Its signals wait, and a system call or a crash first ends the watch.

#include <cstdint>
#include <span>

#include "os/memory.hpp"

namespace tutti::os {

struct WatchedTraffic {
  double bytes = 0;
  std::int64_t ticks = 0;       // that the watch lasted, if it ended early; otherwise 0
  std::int64_t lost_ticks = 0;  // that it has taken from the code
};

// False if there can be no watch: before Linux 5.11, under a debugger or Valgrind, or if the
// process has more threads than Tutti's own.
bool begin_watch(std::span<const Range> data, std::uint64_t cache, int own_threads);
WatchedTraffic end_watch();
bool is_watching();

// For blocks that are allocated or freed meanwhile. They do nothing outside a watch.
void include_in_watch(Range block);
void exclude_from_watch(Range block);

}  // namespace tutti::os
