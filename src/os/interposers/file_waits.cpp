// Waiting for no file is an old way to sleep. A wait for files is real, but if it times out, the
// simulated clock must show that too.

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include <ctime>
#include <optional>

#include "os/interposers/clocks.hpp"
#include "os/real.hpp"
#include "os/world.hpp"

namespace tutti::os {
namespace {

using Timeout = std::optional<timespec>;

Timeout in_milliseconds(int count) {
  return count < 0 ? Timeout() : timespec{count / 1000, count % 1000 * 1'000'000L};
}

Timeout if_given(const timespec* timeout) {
  return timeout == nullptr ? Timeout() : *timeout;
}

// `wait` gives the number of files that are ready.
int wait_for_files(bool has_files, const Timeout& timeout, auto wait) {
  if (world_of_running_rank == nullptr || !timeout) return wait();
  const sim::Time length = to_time(*timeout);
  const sim::Time start = world_of_running_rank->now();
  const int ready = has_files ? wait() : 0;
  const sim::Time left = length - (world_of_running_rank->now() - start);
  if (ready == 0 && (left > 0 || !has_files)) sleep_for(left);
  return ready;
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER int select(int count, fd_set* reading, fd_set* writing, fd_set* failing,
                            timeval* timeout) {
  Timeout length;
  if (timeout != nullptr)
    length = {timeout->tv_sec + timeout->tv_usec / 1'000'000, timeout->tv_usec % 1'000'000 * 1000};
  const int ready = wait_for_files(count > 0 && (reading || writing || failing), length, [=] {
    return TUTTI_REAL(select)(count, reading, writing, failing, timeout);
  });
  if (ready == 0 && timeout != nullptr) *timeout = {};
  return ready;
}

TUTTI_INTERPOSER int pselect(int count, fd_set* reading, fd_set* writing, fd_set* failing,
                             const timespec* timeout, const sigset_t* mask) {
  const bool has_files = mask != nullptr || (count > 0 && (reading || writing || failing));
  return wait_for_files(has_files, if_given(timeout), [=] {
    return TUTTI_REAL(pselect)(count, reading, writing, failing, timeout, mask);
  });
}

TUTTI_INTERPOSER int poll(pollfd* files, nfds_t count, int milliseconds) {
  return wait_for_files(count > 0, in_milliseconds(milliseconds),
                        [=] { return TUTTI_REAL(poll)(files, count, milliseconds); });
}

TUTTI_INTERPOSER int __poll_chk(pollfd* files, nfds_t count, int milliseconds, std::size_t room) {
  if (count > room / sizeof *files) return TUTTI_REAL(__poll_chk)(files, count, milliseconds, room);
  return poll(files, count, milliseconds);
}

TUTTI_INTERPOSER int ppoll(pollfd* files, nfds_t count, const timespec* timeout,
                           const sigset_t* mask) {
  return wait_for_files(count > 0 || mask != nullptr, if_given(timeout),
                        [=] { return TUTTI_REAL(ppoll)(files, count, timeout, mask); });
}

TUTTI_INTERPOSER int epoll_wait(int set, epoll_event* events, int most, int milliseconds) {
  return wait_for_files(true, in_milliseconds(milliseconds),
                        [=] { return TUTTI_REAL(epoll_wait)(set, events, most, milliseconds); });
}
