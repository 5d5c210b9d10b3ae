#include "observe/traces/replayable/read/trace_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/files_in_use.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::trace {
namespace {

int open_input(const std::string& path) {
  note_input(path, "trace");
  return open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

}  // namespace

TraceFile::TraceFile(const std::string& path) : TraceFile(path, open_input(path)) {}

TraceFile::TraceFile(std::string path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {
  if (descriptor_ < 0) fail();
  struct stat status {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    throw InputError("cannot read the trace {}: it must be a file, not a folder or a pipe",
                     quote(path_));
  }
  size_ = status.st_size;
}

TraceFile::~TraceFile() {
  if (mapping_) munmap(mapping_, size_);
  close(descriptor_);
}

std::size_t TraceFile::read(std::size_t offset, std::size_t bytes, std::string& text) const {
  const std::size_t kept = text.size();
  text.resize(kept + std::min(bytes, size_ - std::min(offset, size_)));
  const ssize_t got =
      pread(descriptor_, &text[kept], text.size() - kept, static_cast<off_t>(offset));
  if (got < 0) fail();
  text.resize(kept + got);
  return got;
}

std::string_view TraceFile::map() {
  if (size_ > 0 && !mapping_) {
    void* const mapping = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor_, 0);
    if (mapping == MAP_FAILED) fail();
    mapping_ = mapping;
  }
  return {static_cast<const char*>(mapping_), size_};
}

void TraceFile::count_as_read(std::size_t bytes) {
  constexpr std::size_t resident_at_most = 16 << 20;
  touched_ += bytes;
  if (touched_ < resident_at_most) return;
  madvise(mapping_, size_, MADV_DONTNEED);
  touched_ = 0;
}

void TraceFile::fail() const {
  throw InputError("cannot read the trace {}: {}", quote(path_), std::strerror(errno));
}

}  // namespace tutti::trace
