#include "os/processes/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/input_error.hpp"
#include "os/fibers/descriptors.hpp"

namespace tutti::os {
namespace {

[[noreturn]] void refuse_for_errno(const char* purpose) {
  throw InputError("cannot {}: {}", purpose, std::strerror(errno));
}

}  // namespace

// If the user has closed a standard stream, it must not come to mean one of these.
File::File(int descriptor, const char* purpose) : descriptor_(descriptor) {
  if (is_standard(descriptor)) {
    descriptor_ = fcntl(descriptor, F_DUPFD_CLOEXEC, standard_descriptors);
    close(descriptor);
  }
  if (descriptor_ < 0) refuse_for_errno(purpose);
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

File File::in_memory(std::uint64_t size) {
  constexpr const char* purpose = "make shared memory";
  File file(memfd_create("tutti", MFD_CLOEXEC), purpose);
  if (ftruncate(file.descriptor_, static_cast<off_t>(size)) != 0) refuse_for_errno(purpose);
  return file;
}

std::string File::path() const {
  return path_of_descriptor(getpid(), descriptor_);
}

Pipe Pipe::make() {
  constexpr const char* purpose = "make a pipe";
  std::array ends{-1, -1};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) refuse_for_errno(purpose);
  return {File(ends[0], purpose), File(ends[1], purpose)};
}

std::string path_of_descriptor(int process, int descriptor) {
  return fmt::format("/proc/{}/fd/{}", process, descriptor);
}

std::shared_ptr<std::byte> map_shared(const std::string& path) {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (start == MAP_FAILED) return nullptr;
  return {static_cast<std::byte*>(start), [size](std::byte* bytes) { munmap(bytes, size); }};
}

}  // namespace tutti::os
