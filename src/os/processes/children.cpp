#include "os/processes/children.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/input_error.hpp"
#include "os/memory.hpp"
#include "os/program.hpp"

namespace tutti::os {
namespace {

rlimit limit_on(int resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return limit;
}

void raise_limit(int resource, rlim_t wanted) {
  rlimit limit = limit_on(resource);
  limit.rlim_cur = std::clamp(wanted, limit.rlim_cur, limit.rlim_max);
  setrlimit(resource, &limit);
}

}  // namespace

void require_room_for_processes(int ranks) {
  constexpr rlim_t files_for_a_rank = 3;
  constexpr rlim_t other_files = 32;
  constexpr std::uint64_t least_bytes = 1 << 20;

  const rlim_t files = ranks * files_for_a_rank + other_files;
  if (const rlim_t most = limit_on(RLIMIT_NOFILE).rlim_max; files > most)
    throw InputError("{} processes need {} open files, but `ulimit -Hn` is {}", ranks, files, most);
  if (const rlim_t most = limit_on(RLIMIT_NPROC).rlim_cur; 2 * static_cast<rlim_t>(ranks) > most)
    throw InputError("{} processes of two threads are too many, since `ulimit -u` is {}", ranks,
                     most);
  if (ranks * least_bytes > machine_memory()) {
    throw InputError("{} processes need at least 1 MiB each, but only {} MiB are available", ranks,
                     machine_memory() >> 20);
  }
}

Children::Children() : coordinator_(getpid()), users_file_limit_(limit_on(RLIMIT_NOFILE)) {
  raise_limit(RLIMIT_NOFILE, RLIM_INFINITY);
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t ended;
  sigemptyset(&ended);
  sigaddset(&ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &ended, &users_signal_mask_);
  signals_ = File(signalfd(-1, &ended, SFD_CLOEXEC | SFD_NONBLOCK), "watch processes");
}

void Children::start(const Launch& launch, Outlets outlets) {
  const int rank = launch.rank;
  File lifeline(open(lifeline_.reading.path().c_str(), O_RDONLY | O_CLOEXEC), "open a pipe");
  const pid_t child = fork();
  if (child == 0) become(launch, outlets, lifeline.descriptor());
  if (child < 0) throw InputError("cannot start rank {}: {}", rank, std::strerror(errno));
  lifelines_.push_back(std::move(lifeline));
  running_[child] = rank;
}

void Children::become(const Launch& launch, Outlets outlets, int lifeline) const {
  // Ctrl-C is to reach the coordinator alone. But in its session, only its group may read a
  // terminal.
  const bool has_input = launch.rank == 0;
  if (has_input && isatty(STDIN_FILENO) != 0)
    setsid();
  else
    setpgid(0, 0);
  die_with(lifeline, -getpid());
  fcntl(lifeline, F_SETFD, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != coordinator_) _exit(EXIT_FAILURE);

  dup2(outlets.output, STDOUT_FILENO);
  dup2(outlets.errors, STDERR_FILENO);
  if (!has_input) {
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
  }
  setrlimit(RLIMIT_NOFILE, &users_file_limit_);
  raise_limit(RLIMIT_STACK, launch.stack_size);
  sigprocmask(SIG_SETMASK, &users_signal_mask_, nullptr);
  for (const auto& [name, value] : launch.defaults)
    setenv(name.c_str(), value.c_str(), 0);
  for (const auto& [name, value] : launch.variables)
    setenv(name.c_str(), value.c_str(), 1);

  const bool has_arrived = launch.directory.empty() || chdir(launch.directory.c_str()) == 0;
  *outlets.start_error = has_arrived ? execute(launch.path, launch.arguments) : errno;
  _exit(EXIT_FAILURE);
}

std::vector<Departure> Children::departures() {
  signalfd_siginfo unused;
  std::ignore = read(signals_.descriptor(), &unused, sizeof unused);

  std::vector<Departure> all;
  int status = 0;
  for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (const auto ended = running_.extract(child))
      all.push_back({ended.mapped(), WEXITSTATUS(status), WTERMSIG(status)});
  }
  return all;
}

void Children::stop() {
  lifeline_.writing = File();
  for (const auto& [child, rank] : running_)
    kill(child, SIGKILL);
  for (const auto& [child, rank] : std::exchange(running_, {}))
    waitpid(child, nullptr, 0);
}

}  // namespace tutti::os
