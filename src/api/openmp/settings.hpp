#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "os/threads/threading.hpp"

namespace tutti::openmp {

inline constexpr int most_threads = 8192;
inline constexpr int most_levels = 255;

struct Schedule {
  // The values of omp_sched_t. Without a setting, each compiler has its own default.
  enum Kind : std::uint8_t { unset, fixed, dynamic, guided, automatic };

  Kind kind = unset;
  bool is_monotonic = false;
  std::uint64_t chunk = 0;  // 0 if none is given
};

// The control variables that each task has of its own, and hands on to those that it makes.
struct Controls {
  int team_size = 1;
  int active_levels = 1;
  int device = 0;
  bool is_dynamic = false;
  Schedule schedule;
  std::uintptr_t allocator = 1;  // omp_default_mem_alloc
};

// What a rank's OMP_ variables say.
struct Settings {
  // A variable that cannot be understood is ignored, with a warning.
  explicit Settings(const os::Threading::Setup& setup);

  Controls controls;
  std::vector<int> team_sizes;  // by level
  int thread_limit = most_threads;
  int highest_priority = 0;
  int binding = 0;  // an omp_proc_bind_t
  std::size_t stack_size;
};

}  // namespace tutti::openmp
