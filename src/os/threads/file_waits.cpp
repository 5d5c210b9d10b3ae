#include "os/threads/file_waits.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "os/real.hpp"
#include "os/threads/posix_threads.hpp"

namespace tutti::os {
namespace {

constexpr char files_place = 0;

// If all threads wait for the real world, simulated time must not run away from it.
void keep_real_pace(sim::Time waited) {
  const timespec length{0, std::min(waited, sim::second / 1000) / sim::nanosecond};
  TUTTI_REAL(nanosleep)(&length, nullptr);
}

}  // namespace

bool let_threads_run_until(const std::function<bool()>& is_ready, sim::Time patience) {
  Scheduler* const threads = Scheduler::of_running_rank();
  if (threads == nullptr || threads->is_alone() || is_ready()) return true;
  bool is_in_time = true;
  {
    const Step step(*threads, nullptr);
    sim::Time looked = threads->clock();
    const sim::Time deadline = patience > sim::horizon ? sim::never : looked + patience;
    is_in_time = threads->await(&files_place, deadline, Scheduler::Polling::steadily, [&] {
      const sim::Time waited = threads->clock() - std::exchange(looked, threads->clock());
      if (threads->has_only_pollers()) keep_real_pace(waited);
      return is_ready() || threads->is_alone() || PosixThreads::of_rank().is_cancelled();
    });
  }
  act_on_cancellation();
  return is_in_time;
}

void let_threads_run_until_readable(int descriptor) {
  if (Scheduler::of_running_rank() == nullptr) return;
  const auto is_ready = [=] {
    pollfd file{descriptor, POLLIN};
    return TUTTI_REAL(poll)(&file, 1, 0) != 0 ||
           (TUTTI_REAL(fcntl)(descriptor, F_GETFL) & O_NONBLOCK) != 0;
  };
  let_threads_run_until(is_ready, sim::never);
}

}  // namespace tutti::os
