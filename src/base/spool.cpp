#include "base/spool.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/input_error.hpp"

namespace tutti {

Spool::Spool(const std::string& path) : name_(path), file_(path) {
  std::string draft = file_.draft_folder() + "/.tutti-XXXXXX";
  descriptor_ = mkostemp(draft.data(), O_CLOEXEC);
  if (descriptor_ < 0) throw InputError("cannot write '{}': {}", path, std::strerror(errno));
  unlink(draft.c_str());
}

Spool::~Spool() {
  close(descriptor_);
}

void Spool::append(std::string_view text) {
  buffer_ += text;
  flush_if_full();
}

void Spool::flush_if_full() {
  constexpr std::size_t buffer_bytes = 1 << 20;
  if (buffer_.size() >= buffer_bytes) flush();
}

void Spool::flush() {
  if (failure_ == 0 && !write_all(descriptor_, buffer_)) failure_ = errno;
  flushed_ += buffer_.size();
  buffer_.clear();
}

void Spool::check() const {
  if (failure_ != 0) throw InputError("cannot write '{}': {}", name_, std::strerror(failure_));
}

int Spool::descriptor() {
  flush();
  check();
  return descriptor_;
}

void Spool::publish() {
  if (flushed_ == 0) return file_.write(buffer_);
  flush();
  void* const content = mmap(nullptr, flushed_, PROT_READ, MAP_SHARED, descriptor_, 0);
  if (content == MAP_FAILED) failure_ = errno;
  check();
  file_.write({static_cast<const char*>(content), flushed_});
  munmap(content, flushed_);
}

}  // namespace tutti
