#include "os/fibers/children.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <vector>

#include "os/fibers/fibers.hpp"
#include "os/fibers/process.hpp"

namespace tutti::os {
namespace {

struct OwnChildren {
  struct Handlers {
    void (*before)();
    void (*in_parent)();
    void (*in_child)();
    const void* module;
  };

  std::vector<pid_t> ids;
  std::vector<Handlers> handlers;
};

OwnChildren& own_children() {
  return Process::of_run()->state().get<OwnChildren>();
}

int add_fork_handlers(void (*before)(), void (*in_parent)(), void (*in_child)(), void* module) {
  own_children().handlers.push_back({before, in_parent, in_child, module});
  return 0;
}

// Linux would send the signal to the whole run.
void require_no_child_signal() {
  struct sigaction action {};
  Process* const process = Process::of_running_rank();
  if (process != nullptr && sigaction(SIGCHLD, nullptr, &action) == 0 &&
      action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
    process->fibers().refuse("starts a child, and expects a signal when it ends");
}

pid_t fork_rank() {
  require_no_child_signal();
  const std::vector handlers = own_children().handlers;
  const auto call = [](void (*handler)()) { handler == nullptr ? void() : handler(); };
  std::for_each(handlers.rbegin(), handlers.rend(), [&](auto& each) { call(each.before); });
  std::fflush(nullptr);  // or the child would write what other ranks have left in their buffers
  const pid_t child = fork();
  const int error = errno;
  if (child > 0) own_children().ids.push_back(child);
  for (const OwnChildren::Handlers& each : handlers)
    call(child == 0 ? each.in_child : each.in_parent);
  errno = error;
  return child;
}

template <auto& real>
int spawn_child(pid_t* id, const char* program, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, char* const* words, char* const* environment) {
  require_no_child_signal();
  pid_t child = 0;
  if (const int error = real(&child, program, actions, attributes, words, environment))
    return error;
  own_children().ids.push_back(child);
  if (id != nullptr) *id = child;
  return 0;
}

// A child may itself be waiting for another rank, so after a while the others run between looks.
// Then simulated time passes as real time does.
void pause_for_child(std::int64_t& waited_microseconds) {
  constexpr std::int64_t patience = 2'000'000;
  const std::int64_t pause = std::clamp<std::int64_t>(waited_microseconds / 16, 20, 2000);
  const timespec length{.tv_nsec = pause * 1000};
  syscall(SYS_nanosleep, &length, nullptr);
  waited_microseconds += pause;
  if (waited_microseconds > patience) world_of_running_rank->sleep(pause * sim::microsecond);
}

// `look` asks about one child without waiting, and answers as waitpid does.
pid_t wait_among_own(pid_t wanted, bool at_once, auto look) {
  for (std::int64_t waited = 0;; pause_for_child(waited)) {
    std::vector<pid_t>& own = own_children().ids;
    std::erase_if(own, [](pid_t id) {
      siginfo_t state{};
      return waitid(P_PID, id, &state, WEXITED | WNOHANG | WNOWAIT) != 0;
    });
    bool has_any = false;
    for (const pid_t id : wanted > 0 ? std::vector{wanted} : own) {
      if (wanted <= 0 && wanted != -1 && getpgid(id) != (wanted == 0 ? getpgrp() : -wanted))
        continue;
      if (const pid_t found = look(id); found != 0) return found;
      has_any = true;
    }
    if (!has_any) errno = ECHILD;
    if (!has_any || at_once) return has_any ? 0 : -1;
  }
}

pid_t wait_with_usage(pid_t wanted, int* status, int options, rusage* usage) {
  if (Process::of_running_rank() == nullptr) return wait4(wanted, status, options, usage);
  return wait_among_own(wanted, (options & WNOHANG) != 0,
                        [=](pid_t id) { return wait4(id, status, options | WNOHANG, usage); });
}

int wait_with_details(idtype_t kind, id_t number, siginfo_t* details, int options) {
  if (Process::of_running_rank() == nullptr || (kind != P_ALL && kind != P_PID && kind != P_PGID))
    return waitid(kind, number, details, options);
  const auto id = static_cast<pid_t>(number);
  siginfo_t found{};
  const auto look = [&](pid_t child) {
    return waitid(P_PID, child, &found, options | WNOHANG) == 0 ? found.si_pid : -1;
  };
  const pid_t wanted = kind == P_ALL ? -1 : kind == P_PID ? id : -id;
  if (wait_among_own(wanted, (options & WNOHANG) != 0, look) < 0) return -1;
  if (details != nullptr) *details = found;
  return 0;
}

}  // namespace

void forget_fork_handlers(const void* module) {
  if (OwnChildren* const own = Process::of_run()->state().find<OwnChildren>())
    std::erase_if(own->handlers, [=](const auto& each) { return each.module == module; });
}

std::span<const Replacement> child_functions() {
  static const std::array table = std::to_array<Replacement>({
      {"__register_atfork", add_fork_handlers},
      {"fork", fork_rank},
      {"vfork", fork_rank},
      {"posix_spawn", spawn_child<posix_spawn>},
      {"posix_spawnp", spawn_child<posix_spawnp>},
      {"wait", +[](int* status) { return wait_with_usage(-1, status, 0, nullptr); }},
      {"waitpid",
       +[](pid_t id, int* status, int how) { return wait_with_usage(id, status, how, nullptr); }},
      {"wait3",
       +[](int* status, int how, rusage* use) { return wait_with_usage(-1, status, how, use); }},
      {"wait4", wait_with_usage},
      {"waitid", wait_with_details},
  });
  return table;
}

}  // namespace tutti::os
