// Locks on files. Linux keeps those of processes apart, and FileLocks those of fibers.

#include "os/interposers/locks.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdarg>

#include "os/fibers/file_locks.hpp"
#include "os/fibers/process.hpp"
#include "os/interposers/clocks.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

// In a rank that is a process.
std::atomic<int> last_locked = -1;

// Null unless the rank is a fiber.
FileLocks* before_locking(int descriptor) {
  catch_up_with_computation();
  Process* const process = Process::of_running_rank();
  if (process != nullptr) return &process->state().get<FileLocks>(process->fibers());
  last_locked = descriptor;
  return nullptr;
}

int control_file(int descriptor, int command, void* argument) {
  FileLocks* const own = FileLocks::is_command(command) ? before_locking(descriptor) : nullptr;
  if (own == nullptr) return TUTTI_REAL(fcntl)(descriptor, command, argument);
  return own->control(descriptor, command, *static_cast<struct flock*>(argument));
}

}  // namespace

bool may_hold_lock(int descriptor) {
  Process* const process = Process::of_running_rank();
  if (process == nullptr) return descriptor >= 0 && descriptor == last_locked;
  const FileLocks* const own = process->state().find<FileLocks>();
  return own != nullptr && own->covers(descriptor);
}

int close_and_unlock(int descriptor, const std::function<int()>& close) {
  FileLocks* const own = before_locking(-1);
  return own == nullptr ? close() : own->close(descriptor, close);
}

}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER int flock(int descriptor, int operation) noexcept {
  FileLocks* const own = before_locking(descriptor);
  return own == nullptr ? TUTTI_REAL(flock)(descriptor, operation)
                        : own->lock_whole(descriptor, operation);
}

TUTTI_INTERPOSER int fcntl(int descriptor, int command, ...) {
  std::va_list list;
  va_start(list, command);
  void* const argument = va_arg(list, void*);
  va_end(list);
  return control_file(descriptor, command, argument);
}

TUTTI_INTERPOSER int fcntl64(int descriptor, int command, ...) __attribute__((alias("fcntl")));

TUTTI_INTERPOSER int lockf(int descriptor, int command, off_t length) {
  struct flock region = {.l_type = F_WRLCK, .l_whence = SEEK_CUR, .l_len = length};
  switch (command) {
    case F_LOCK:
      return control_file(descriptor, F_SETLKW, &region);
    case F_TLOCK:
      return control_file(descriptor, F_SETLK, &region);
    case F_ULOCK:
      region.l_type = F_UNLCK;
      return control_file(descriptor, F_SETLK, &region);
    case F_TEST:
      region.l_type = F_RDLCK;
      if (control_file(descriptor, F_GETLK, &region) != 0) return -1;
      if (region.l_type == F_UNLCK) return 0;
      errno = EACCES;
      return -1;
    default:
      errno = EINVAL;
      return -1;
  }
}

TUTTI_INTERPOSER int lockf64(int descriptor, int command, off64_t length) {
  return lockf(descriptor, command, length);
}
