#include "os/processes/shared_area.hpp"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "os/real.hpp"
#include "os/stopwatch.hpp"

namespace tutti::os {

void die_with(int lifeline, pid_t victim) {
  fcntl(lifeline, F_SETOWN, victim);
  fcntl(lifeline, F_SETSIG, SIGKILL);
  fcntl(lifeline, F_SETFL, O_ASYNC | O_NONBLOCK);
}

// std::atomic::wait does not reach across processes.
void sleep_until_baton(RankSlot& slot) {
  if (slot.baton != Baton::with_coordinator) return;
  slot.asleep = true;
  while (slot.baton == Baton::with_coordinator)
    syscall(SYS_futex, &slot.baton, FUTEX_WAIT, Baton::with_coordinator, nullptr);
  slot.asleep = false;
}

void give_baton(RankSlot& slot, Baton baton) {
  slot.baton = baton;
  if (slot.asleep) syscall(SYS_futex, &slot.baton, FUTEX_WAKE, 1);
}

void take_workers(SharedArea& area, int count, double seconds) {
  const double deadline = real_seconds() + seconds;
  for (int busy = area.busy_workers;; busy = area.busy_workers) {
    const double left = deadline - real_seconds();
    if (busy + count <= area.workers || left <= 0) {
      if (area.busy_workers.compare_exchange_strong(busy, busy + count)) break;
      continue;
    }
    const timespec length{static_cast<long>(left), static_cast<long>(std::fmod(left, 1) * 1e9)};
    TUTTI_REAL(syscall)(SYS_futex, &area.busy_workers, FUTEX_WAIT, busy, &length);
  }
}

void release_workers(SharedArea& area, int count) {
  area.busy_workers -= count;
  TUTTI_REAL(syscall)(SYS_futex, &area.busy_workers, FUTEX_WAKE, count);
}

void remind(RankSlot& slot, std::uint32_t kept_ms) {
  slot.kept_ms = kept_ms;
  syscall(SYS_futex, &slot.kept_ms, FUTEX_WAKE, 1);
}

std::uint32_t sleep_until_reminded(RankSlot& slot) {
  std::uint32_t kept_ms = 0;
  while ((kept_ms = slot.kept_ms.exchange(0)) == 0)
    syscall(SYS_futex, &slot.kept_ms, FUTEX_WAIT, 0, nullptr);
  return kept_ms;
}

}  // namespace tutti::os
