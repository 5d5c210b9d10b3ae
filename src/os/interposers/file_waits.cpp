// Waiting for no file is an old way to sleep. A wait for files is real, but if it times out, the
// simulated clock must show that too.

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ctime>
#include <optional>

#include "os/interposers/clocks.hpp"
#include "os/real.hpp"
#include "os/threads/file_waits.hpp"
#include "os/threads/scheduler.hpp"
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

// `wait` gives the number of files that are ready, and `look` does so at once.
int wait_for_files(bool has_files, const Timeout& timeout, auto wait, auto look) {
  if (has_files && Scheduler::of_running_rank() != nullptr) {
    int found = 0;
    const auto is_ready = [&] { return (found = look()) != 0; };
    if (!let_threads_run_until(is_ready, timeout ? to_time(*timeout) : sim::never) || found != 0)
      return found;
  }
  if (world_of_running_rank == nullptr || !timeout) return wait();
  const sim::Time length = to_time(*timeout);
  const sim::Time start = world_of_running_rank->now();
  const int ready = has_files ? wait() : 0;
  const sim::Time left = length - (world_of_running_rank->now() - start);
  if (ready == 0 && (left > 0 || !has_files)) sleep_for(left);
  return ready;
}

// The sets of `select`, which each call overwrites.
class FileSets {
 public:
  FileSets(int count, fd_set* reading, fd_set* writing, fd_set* failing)
      : count_(std::clamp(count, 0, FD_SETSIZE)), sets_{reading, writing, failing} {
    for (std::size_t index = 0; index < sets_.size(); ++index) {
      if (sets_[index] != nullptr) std::memcpy(&given_[index], sets_[index], bytes());
    }
  }

  void restore() const {
    for (std::size_t index = 0; index < sets_.size(); ++index) {
      if (sets_[index] != nullptr) std::memcpy(sets_[index], &given_[index], bytes());
    }
  }

  int look() const {
    timeval at_once{};
    restore();
    return TUTTI_REAL(select)(count_, sets_[0], sets_[1], sets_[2], &at_once);
  }

 private:
  std::size_t bytes() const { return (count_ + 7) / 8; }

  int count_;
  std::array<fd_set*, 3> sets_;
  std::array<fd_set, 3> given_{};
};

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER int select(int count, fd_set* reading, fd_set* writing, fd_set* failing,
                            timeval* timeout) {
  Timeout length;
  if (timeout != nullptr)
    length = {timeout->tv_sec + timeout->tv_usec / 1'000'000, timeout->tv_usec % 1'000'000 * 1000};
  const FileSets sets(count, reading, writing, failing);
  const auto wait = [&] {
    sets.restore();
    return TUTTI_REAL(select)(count, reading, writing, failing, timeout);
  };
  const bool has_files = count > 0 && (reading || writing || failing);
  const int ready = wait_for_files(has_files, length, wait, [&] { return sets.look(); });
  if (ready == 0 && timeout != nullptr) *timeout = {};
  return ready;
}

TUTTI_INTERPOSER int pselect(int count, fd_set* reading, fd_set* writing, fd_set* failing,
                             const timespec* timeout, const sigset_t* mask) {
  const bool has_files = mask != nullptr || (count > 0 && (reading || writing || failing));
  const FileSets sets(count, reading, writing, failing);
  const auto wait = [&] {
    sets.restore();
    return TUTTI_REAL(pselect)(count, reading, writing, failing, timeout, mask);
  };
  return wait_for_files(has_files, if_given(timeout), wait, [&] { return sets.look(); });
}

TUTTI_INTERPOSER int poll(pollfd* files, nfds_t count, int milliseconds) {
  return wait_for_files(
      count > 0, in_milliseconds(milliseconds),
      [=] { return TUTTI_REAL(poll)(files, count, milliseconds); },
      [=] { return TUTTI_REAL(poll)(files, count, 0); });
}

TUTTI_INTERPOSER int __poll_chk(pollfd* files, nfds_t count, int milliseconds, std::size_t room) {
  if (count > room / sizeof *files) return TUTTI_REAL(__poll_chk)(files, count, milliseconds, room);
  return poll(files, count, milliseconds);
}

TUTTI_INTERPOSER int ppoll(pollfd* files, nfds_t count, const timespec* timeout,
                           const sigset_t* mask) {
  return wait_for_files(
      count > 0 || mask != nullptr, if_given(timeout),
      [=] { return TUTTI_REAL(ppoll)(files, count, timeout, mask); },
      [=] { return TUTTI_REAL(poll)(files, count, 0); });
}

TUTTI_INTERPOSER int epoll_wait(int set, epoll_event* events, int most, int milliseconds) {
  return wait_for_files(
      true, in_milliseconds(milliseconds),
      [=] { return TUTTI_REAL(epoll_wait)(set, events, most, milliseconds); },
      [=] { return TUTTI_REAL(epoll_wait)(set, events, most, 0); });
}

TUTTI_INTERPOSER int accept(int socket, sockaddr* address, socklen_t* size) {
  let_threads_run_until_readable(socket);
  return TUTTI_REAL(accept)(socket, address, size);
}

TUTTI_INTERPOSER ssize_t recv(int socket, void* buffer, std::size_t size, int flags) {
  if ((flags & MSG_DONTWAIT) == 0) let_threads_run_until_readable(socket);
  return TUTTI_REAL(recv)(socket, buffer, size, flags);
}
