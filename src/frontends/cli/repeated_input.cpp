#include "frontends/cli/repeated_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/child_process.hpp"
#include "base/input_error.hpp"
#include "base/output.hpp"

namespace tutti::cli {

RepeatedInput::RepeatedInput() : start_(lseek(STDIN_FILENO, 0, SEEK_CUR)) {
  struct stat status {};
  if (fstat(STDIN_FILENO, &status) == 0 && S_ISFIFO(status.st_mode))
    saved_ = memfd_create("tutti-input", MFD_CLOEXEC);
}

RepeatedInput::~RepeatedInput() {
  stop_feeding();
  if (saved_ >= 0) close(saved_);
}

int RepeatedInput::rewind() {
  if (start_ >= 0) lseek(STDIN_FILENO, start_, SEEK_SET);
  if (saved_ < 0) return STDIN_FILENO;
  stop_feeding();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw InputError("cannot start a run: {}", std::strerror(errno));
  feeder_ = fork_bound_child(SIGKILL);
  if (feeder_ == 0) feed(ends[1]);
  close(ends[1]);
  return reading_ = ends[0];
}

// The pipe may never end, so it is read only as far as a run asks. A splice loses nothing, whenever
// this process is killed.
void RepeatedInput::feed(int pipe) const {
  std::array<char, 1 << 16> block;
  for (off_t sent = 0;;) {
    const ssize_t size = pread(saved_, block.data(), block.size(), sent);
    if (size < 0 || !write_all(pipe, {block.data(), static_cast<std::size_t>(size)})) break;
    sent += size;
    if (size > 0) continue;
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    poll(&input, 1, -1);
    off_t end = sent;
    if (splice(STDIN_FILENO, nullptr, saved_, &end, block.size(), 0) <= 0) break;
  }
  _exit(0);
}

void RepeatedInput::stop_feeding() {
  if (feeder_ < 0) return;
  kill(feeder_, SIGKILL);
  waitpid(feeder_, nullptr, 0);
  close(reading_);
  feeder_ = -1;
}

}  // namespace tutti::cli
