#include "tools/points/command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/input_error.hpp"

namespace tutti::tools {
namespace {

// Gives 0, or the error.
int spawn_into(int output, std::vector<std::string>& command, pid_t& child) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command)
    words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

  // Ctrl-C must reach it, even if this process puts that off.
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  const int error = posix_spawnp(&child, words[0], &streams, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  return error;
}

}  // namespace

Reply reply_of(std::vector<std::string> command) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw InputError("cannot run {}: {}", command.front(), std::strerror(errno));
  pid_t child = 0;
  const int error = spawn_into(ends[1], command, child);
  close(ends[1]);

  Reply reply;
  std::array<char, 4096> block;
  for (ssize_t size = 0; (size = read(ends[0], block.data(), block.size())) > 0;)
    reply.text.append(block.data(), size);
  close(ends[0]);
  if (error != 0) throw InputError("cannot run {}: {}", command.front(), std::strerror(error));

  int status = 0;
  waitpid(child, &status, 0);
  reply.succeeded = status == 0;
  return reply;
}

}  // namespace tutti::tools
