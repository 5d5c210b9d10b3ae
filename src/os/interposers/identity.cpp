// Each rank on a fiber has a process id of its own, which is also the id of its first thread.

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>

#include "os/fibers/process.hpp"
#include "os/interposers/futex.hpp"
#include "os/real.hpp"
#include "os/threads/scheduler.hpp"

namespace tutti::os {
namespace {

long call_for_rank(long number, const SystemCallArguments& arguments) {
  if (number == SYS_futex && world_of_running_rank != nullptr) return call_futex(arguments);
  const Process* const process = Process::of_running_rank();
  if (const Scheduler* const threads = Scheduler::of_running_rank();
      number == SYS_gettid && threads != nullptr && !threads->is_first())
    return threads->current().id();
  if (process != nullptr && (number == SYS_getpid || number == SYS_gettid)) return process->id();
  return call_linux(number, arguments);
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER pid_t getpid() noexcept {
  return static_cast<pid_t>(call_for_rank(SYS_getpid, {}));
}

TUTTI_INTERPOSER pid_t gettid() noexcept {
  return static_cast<pid_t>(call_for_rank(SYS_gettid, {}));
}

// It looks no function up, since the handler of a crash relies on it.
TUTTI_INTERPOSER long syscall(long number, ...) noexcept {
  SystemCallArguments arguments{};
  std::va_list list;
  va_start(list, number);
  for (long& argument : arguments)
    argument = va_arg(list, long);
  va_end(list);

  constexpr long most_errors = 4095;
  const long result = call_for_rank(number, arguments);
  if (result >= 0 || result < -most_errors) return result;
  errno = static_cast<int>(-result);
  return -1;
}
