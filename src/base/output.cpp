#include "base/output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "base/destination.hpp"
#include "base/files_in_use.hpp"
#include "base/input_error.hpp"
#include "base/old_file.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const std::string& name) {
  throw InputError("cannot write '{}': {}", name, std::strerror(errno));
}

bool write_and_close(int descriptor, std::string_view content) {
  if (descriptor < 0) return false;
  const bool written = write_all(descriptor, content);
  return close(descriptor) == 0 && written;
}

// Opens a file with a name that nothing has yet, which is `path` with a number added.
int create_numbered(std::string& path, mode_t mode) {
  const std::string stem = path;
  for (int number = 1;; ++number) {
    path = fmt::format("{}.{}", stem, number);
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0 || errno != EEXIST) return descriptor;
  }
}

bool write_whole(const std::string& path, std::string_view content) {
  std::string draft = fs::path(path).replace_filename(fmt::format(".tutti-{}", getpid()));
  const int descriptor = create_numbered(draft, access(path.c_str(), F_OK) == 0 ? 0600 : 0666);
  if (descriptor < 0) return false;
  inherit_access(path, draft);
  if (write_and_close(descriptor, content) && rename(draft.c_str(), path.c_str()) == 0) return true;
  const int cause = errno;
  unlink(draft.c_str());
  errno = cause;
  return false;
}

bool is_open_for_writing(int descriptor) {
  const int flags = fcntl(descriptor, F_GETFL);
  errno = EBADF;
  return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

}  // namespace

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd room{.fd = descriptor, .events = POLLOUT};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

void write_error(std::string_view text) {
  write_all(STDERR_FILENO, text);
}

// A network file system reports a failure only when a descriptor is closed.
void write_output(std::string_view text) {
  if (!write_and_close(dup(STDOUT_FILENO), text))
    throw InputError("cannot write to standard output: {}", std::strerror(errno));
}

void replace_file(const std::string& path, std::string_view content) {
  if (!write_whole(path, content)) fail_to_write(path);
}

OutputFile::OutputFile(const std::string& path) : name_(path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_directory(status)) throw InputError("cannot write '{}': it is a folder", name_);
  if (!fs::status_known(status)) throw InputError("cannot write '{}': {}", name_, error.message());
  note_output(path);

  const Destination destination = destination_of(path);
  path_ = destination.path;
  descriptor_ = destination.descriptor;
  if (descriptor_ >= 0) {
    if (!is_open_for_writing(descriptor_)) fail_to_write(name_);
    return;
  }
  if (fs::exists(status) && access(path_.c_str(), W_OK) != 0) fail_to_write(name_);
  if (fs::is_other(status)) return;
  if (access((fs::path(path_).parent_path() / "").c_str(), W_OK) != 0) fail_to_write(name_);
  old_ = std::make_shared<OldFile>(path_);
  if (old_->is_program())
    throw InputError("cannot write '{}': it is a program or a library; choose another name", name_);
}

std::string OutputFile::draft_folder() const {
  return old_ ? fs::path(path_).parent_path() : P_tmpdir;
}

void OutputFile::write(std::string_view content) const {
  if (!old_) {
    const int stream = descriptor_ >= 0 ? fcntl(descriptor_, F_DUPFD_CLOEXEC, 0)
                                        : open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (!write_and_close(stream, content)) fail_to_write(name_);
  } else if (const char* const use = old_->use()) {
    std::string spare = path_;
    if (!write_and_close(create_numbered(spare, 0600), content)) fail_to_write(spare);
    throw InputError("'{}' was {} during the run, so it is left alone; the output is in '{}'",
                     name_, use, spare);
  } else if (!write_whole(path_, content)) {
    fail_to_write(name_);
  }
}

}  // namespace tutti
