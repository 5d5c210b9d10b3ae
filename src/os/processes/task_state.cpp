#include "os/processes/task_state.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "os/fibers/descriptors.hpp"
#include "os/processes/deadlines.hpp"

namespace tutti::os {
namespace {

struct BlockedCall {
  long number = 0;
  std::array<std::uint64_t, 4> arguments{};
};

int open_file_of(pid_t task, std::string_view name) {
  std::array<char, 64> path{};
  fmt::format_to_n(path.data(), path.size() - 1, "/proc/self/task/{}/{}", task, name);
  return open(path.data(), O_RDONLY | O_CLOEXEC);
}

// Most of the descriptors are left to the program, however many threads it has.
bool can_be_spared(int descriptor) {
  return descriptor >= standard_descriptors && descriptor < getdtablesize() / 4;
}

// The letter follows the name, which is in brackets. It is 0 if Linux does not tell.
char state_of(pid_t task) {
  std::array<char, 64> text{};
  const int descriptor = open_file_of(task, "stat");
  if (descriptor < 0) return 0;
  const ssize_t size = pread(descriptor, text.data(), text.size() - 3, 0);
  close(descriptor);
  return size <= 0 ? '\0' : text[std::string_view(text.data(), size).rfind(')') + 2];
}

BlockedCall parse_call(char* text) {
  BlockedCall call{std::strtol(text, &text, 10)};
  for (std::uint64_t& argument : call.arguments)
    argument = std::strtoull(text, &text, 16);
  return call;
}

Pause pause_in_futex(const BlockedCall& call) {
  const auto [word, operation, expected, deadline] = call.arguments;
  if (deadline != 0 && !Deadlines::of_process().holds(deadline)) return Pause::for_file;
  if ((operation & FUTEX_PRIVATE_FLAG) != 0) return Pause::for_threads;
  // pthread_join waits on a word that holds the other thread's id, and does not call it private.
  const auto task = static_cast<pid_t>(expected);
  if (task > 0 && tgkill(getpid(), task, 0) == 0) return Pause::for_threads;
  return has_children() ? Pause::for_file : Pause::for_shared_memory;
}

Pause pause_in(const BlockedCall& call) {
  switch (call.number) {
    case SYS_flock:
    case SYS_fcntl:
    case SYS_openat:
    case SYS_semop:
    case SYS_semtimedop:
      return Pause::for_file;
    case SYS_read:
    case SYS_write:
    case SYS_writev:
      if (is_standard(static_cast<int>(call.arguments[0]))) return Pause::for_own_affairs;
      [[fallthrough]];
    default:
      return has_children() ? Pause::for_own_affairs : Pause::for_file;
  }
}

}  // namespace

Pause TaskState::pause(pid_t task) {
  const int descriptor = kept_ ? kept_.descriptor() : open_file_of(task, "syscall");
  std::array<char, 192> text{};
  const bool is_told = pread(descriptor, text.data(), text.size() - 1, 0) > 0;
  if (!kept_ && can_be_spared(descriptor)) kept_ = File(descriptor, "watch a thread");
  if (!kept_) close(descriptor);

  if (std::string_view(text.data()).starts_with("running")) return Pause::none;
  const BlockedCall call = parse_call(text.data());
  if (is_told && call.number == SYS_futex) return pause_in_futex(call);
  const char state = state_of(task);
  if (state == 'Z') return Pause::ended;
  if (state != 'S' && state != 0) return Pause::none;
  return is_told ? pause_in(call) : Pause::for_threads;
}

bool has_children() {
  const int error = errno;
  siginfo_t unused;
  const bool some = waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
  errno = error;
  return some;
}

}  // namespace tutti::os
