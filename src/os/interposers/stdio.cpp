// The standard streams and their descriptors, which each rank may redirect for itself.

#include <fcntl.h>
#include <stdio_ext.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstdio>
#include <optional>
#include <string>

#include "os/fibers/process.hpp"
#include "os/interposers/locks.hpp"
#include "os/real.hpp"
#include "os/threads/file_waits.hpp"

namespace tutti::os {
namespace {

// Null unless a rank is running and the descriptor is a standard one.
Streams* streams_for(int descriptor) {
  Process* const process = is_standard(descriptor) ? Process::of_running_rank() : nullptr;
  return process == nullptr ? nullptr : &process->streams();
}

std::optional<int> standard_descriptor_of(const std::FILE* stream) {
  Process* const process = Process::of_running_rank();
  return process == nullptr ? std::nullopt : process->streams().descriptor_of(stream);
}

template <class Change>
int change_descriptor(int descriptor, Change change) {
  Streams* const streams = streams_for(descriptor);
  const auto replace = [=] {
    return streams == nullptr ? change() : streams->redirect(descriptor, change);
  };
  return may_hold_lock(descriptor) ? close_and_unlock(descriptor, replace) : replace();
}

// All ranks use the same FILE, so only the descriptor beneath it changes.
bool reopen_standard(const char* path, const char* mode, std::FILE* stream, int descriptor) {
  std::fflush(stream);
  __fpurge(stream);
  std::clearerr(stream);
  if (path == nullptr) return true;

  std::FILE* const file = std::fopen(path, mode);
  if (file == nullptr) return false;
  const int opened = fcntl(fileno(file), F_DUPFD, standard_descriptors);
  TUTTI_REAL(fclose)(file);
  const bool replaced = dup2(opened, descriptor) == descriptor;
  close(opened);
  return replaced;
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER ssize_t read(int descriptor, void* buffer, std::size_t size) {
  Streams* const streams = descriptor == STDIN_FILENO ? streams_for(descriptor) : nullptr;
  if (streams == nullptr) let_threads_run_until_readable(descriptor);
  if (streams == nullptr) return TUTTI_REAL(read)(descriptor, buffer, size);
  return streams->read({static_cast<char*>(buffer), size});
}

TUTTI_INTERPOSER ssize_t __read_chk(int descriptor, void* buffer, std::size_t size,
                                    std::size_t room) {
  if (size > room) return TUTTI_REAL(__read_chk)(descriptor, buffer, size, room);
  return read(descriptor, buffer, size);
}

TUTTI_INTERPOSER ssize_t write(int descriptor, const void* text, std::size_t size) {
  Streams* const streams = descriptor != STDIN_FILENO ? streams_for(descriptor) : nullptr;
  if (streams == nullptr) return TUTTI_REAL(write)(descriptor, text, size);
  return streams->write(descriptor, {static_cast<const char*>(text), size});
}

TUTTI_INTERPOSER ssize_t writev(int descriptor, const iovec* parts, int count) {
  Streams* const streams = descriptor != STDIN_FILENO ? streams_for(descriptor) : nullptr;
  if (streams == nullptr) return TUTTI_REAL(writev)(descriptor, parts, count);
  std::string text;
  for (int part = 0; part < count; ++part)
    text.append(static_cast<const char*>(parts[part].iov_base), parts[part].iov_len);
  return streams->write(descriptor, text);
}

TUTTI_INTERPOSER int close(int descriptor) {
  return change_descriptor(descriptor, [=] { return TUTTI_REAL(close)(descriptor); });
}

TUTTI_INTERPOSER int dup2(int source, int target) noexcept {
  return change_descriptor(target, [=] { return TUTTI_REAL(dup2)(source, target); });
}

TUTTI_INTERPOSER int dup3(int source, int target, int flags) noexcept {
  return change_descriptor(target, [=] { return TUTTI_REAL(dup3)(source, target, flags); });
}

TUTTI_INTERPOSER std::FILE* freopen(const char* path, const char* mode, std::FILE* stream) {
  const std::optional<int> descriptor = standard_descriptor_of(stream);
  if (!descriptor) return TUTTI_REAL(freopen)(path, mode, stream);
  return reopen_standard(path, mode, stream, *descriptor) ? stream : nullptr;
}

TUTTI_INTERPOSER std::FILE* freopen64(const char* path, const char* mode, std::FILE* stream) {
  return freopen(path, mode, stream);
}

// Lines that were taken from the stream at a switch may still be waiting.
TUTTI_INTERPOSER int fflush(std::FILE* stream) {
  const int result = TUTTI_REAL(fflush)(stream);
  if (Process* const process = Process::of_running_rank()) process->streams().flush_lines();
  return result;
}

TUTTI_INTERPOSER int fclose(std::FILE* stream) {
  const std::optional<int> descriptor = standard_descriptor_of(stream);
  if (descriptor) return reopen_standard("/dev/null", "r+", stream, *descriptor) ? 0 : EOF;
  const auto close = [=] { return TUTTI_REAL(fclose)(stream); };
  return may_hold_lock(stream->_fileno) ? close_and_unlock(stream->_fileno, close) : close();
}

// The program's buffer is never used: it may be swapped out when the stream is flushed.
TUTTI_INTERPOSER int setvbuf(std::FILE* stream, char* buffer, int mode, std::size_t size) noexcept {
  if (Process::of_running_rank() == nullptr) return TUTTI_REAL(setvbuf)(stream, buffer, mode, size);
  const std::optional<int> descriptor = standard_descriptor_of(stream);
  if (!descriptor) return TUTTI_REAL(setvbuf)(stream, nullptr, mode, size);
  const bool wants_output_soon = descriptor == STDOUT_FILENO && mode != _IOFBF;
  return wants_output_soon ? TUTTI_REAL(setvbuf)(stream, nullptr, mode, 0) : 0;
}

TUTTI_INTERPOSER void setbuffer(std::FILE* stream, char* buffer, std::size_t size) noexcept {
  setvbuf(stream, buffer, buffer == nullptr ? _IONBF : _IOFBF, size);
}

TUTTI_INTERPOSER void setbuf(std::FILE* stream, char* buffer) noexcept {
  setbuffer(stream, buffer, BUFSIZ);
}

TUTTI_INTERPOSER void setlinebuf(std::FILE* stream) noexcept {
  setvbuf(stream, nullptr, _IOLBF, 0);
}

// std::ios_base::sync_with_stdio(false) would destroy the buffers that all ranks' C++ streams use.
TUTTI_INTERPOSER bool _ZNSt8ios_base15sync_with_stdioEb(bool wanted) {
  if (Process::of_running_rank() != nullptr) return true;
  return TUTTI_REAL(_ZNSt8ios_base15sync_with_stdioEb)(wanted);
}
