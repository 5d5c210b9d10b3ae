#include "os/workers/cores.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <fstream>
#include <set>

namespace tutti::os {

int physical_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
  std::set<int> cores;  // each by its first thread
  for (int thread = 0; thread < CPU_SETSIZE; ++thread) {
    if (!CPU_ISSET(thread, &allowed)) continue;
    std::ifstream siblings(
        fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", thread));
    int first = 0;
    cores.insert(siblings >> first ? first : thread);
  }

  long count = std::ssize(cores);
  if (long quota = 0, period = 0; std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)
    count = std::clamp(quota / period, 1L, count);
  return static_cast<int>(count);
}

}  // namespace tutti::os
