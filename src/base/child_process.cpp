#include "base/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/input_error.hpp"

namespace tutti {
namespace {

int as_shell_status(int status) {
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

std::vector<char*> c_strings(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts)
    pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(Invocation invocation, const std::vector<Redirection>& redirections) {
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const auto [ours, theirs] : redirections) {
    if (ours < 0)
      posix_spawn_file_actions_addopen(&streams, theirs, "/dev/null", O_RDWR, 0);
    else
      posix_spawn_file_actions_adddup2(&streams, ours, theirs);
  }

  // Ctrl-C must reach it, even if this process puts that off.
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  auto& [words, environment] = invocation;
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, words[0].c_str(), &streams, &attributes, c_strings(words).data(),
                   environment ? c_strings(*environment).data() : environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw InputError("cannot run {}: {}", words[0], std::strerror(error));
  return child;
}

pid_t fork_bound_child(int signal) {
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw InputError("cannot start a process: {}", std::strerror(errno));
  if (child > 0) return child;
  prctl(PR_SET_PDEATHSIG, signal);
  if (getppid() != parent) _exit(1);
  return 0;
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return as_shell_status(status);
}

std::optional<int> status_if_ended(pid_t child) {
  int status = 0;
  if (waitpid(child, &status, WNOHANG) == 0) return std::nullopt;
  return as_shell_status(status);
}

Reply reply_of(Invocation invocation, bool with_errors, int input) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw InputError("cannot run {}: {}", invocation.words[0], std::strerror(errno));
  pid_t child = 0;
  try {
    child = spawn(std::move(invocation), {{input, STDIN_FILENO},
                                          {ends[1], STDOUT_FILENO},
                                          {with_errors ? ends[1] : -1, STDERR_FILENO}});
  } catch (const InputError&) {
    close(ends[0]);
    close(ends[1]);
    throw;
  }
  close(ends[1]);

  std::string text;
  std::array<char, 4096> block;
  while (const ssize_t size = read(ends[0], block.data(), block.size())) {
    if (size < 0 && errno != EINTR) break;
    if (size > 0) text.append(block.data(), size);
  }
  close(ends[0]);
  return {wait_for(child), text};
}

}  // namespace tutti
