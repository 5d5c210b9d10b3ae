#pragma once

#include <sched.h>

#include <atomic>

#include "os/real.hpp"

namespace tutti::os {

// For real threads, since the C library's locks may be replaced by simulated ones. Zeroed memory is
// an open one.
class SpinLock {
 public:
  void lock() {
    while (is_held_.test_and_set(std::memory_order_acquire))
      TUTTI_REAL(sched_yield)();
  }
  void unlock() { is_held_.clear(std::memory_order_release); }

 private:
  std::atomic_flag is_held_;
};

}  // namespace tutti::os
