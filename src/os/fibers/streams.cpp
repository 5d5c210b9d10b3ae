#include "os/fibers/streams.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>

#include "os/fibers/cpp_library.hpp"
#include "os/real.hpp"

namespace tutti::os {

// What a rank has read ahead from its input: the flags and pointers at the start of the FILE.
class Streams::InputBuffer : public Setting {
 public:
  InputBuffer(std::FILE& stream, const std::FILE& unused) : stream_(stream) {
    std::copy_n(reinterpret_cast<const std::byte*>(&unused), other_.size(), other_.begin());
  }

  void enter() override { swap(); }
  void leave() override { swap(); }

 private:
  void swap() {
    std::swap_ranges(other_.begin(), other_.end(), reinterpret_cast<std::byte*>(&stream_));
  }

  std::FILE& stream_;
  std::array<std::byte, offsetof(std::FILE, _markers)> other_;
};

Streams::Streams() {
  stdin = open(STDIN_FILENO, stdin);
  stdout = open(STDOUT_FILENO, stdout);
  stderr = open(STDERR_FILENO, stderr);
  unused_input_ = *stdin;  // NOLINT(bugprone-non-copyable-objects): only kept to be copied back
  if (isatty(STDOUT_FILENO) != 0) TUTTI_REAL(setvbuf)(stdout, nullptr, _IOLBF, 0);
  TUTTI_REAL(setvbuf)(stderr, nullptr, _IONBF, 0);
  construct_cpp_streams();
  for (const Channel& channel : channels_)
    reconnect_cpp_streams(channel.original, channel.stream);
}

Streams::~Streams() {
  finish();
  for (const Channel& channel : channels_) {
    reconnect_cpp_streams(channel.stream, channel.original);
    TUTTI_REAL(fclose)(channel.stream);
  }
}

std::FILE* Streams::open(int descriptor, std::FILE* original) {
  cookie_io_functions_t functions{};
  functions.read = [](void* cookie, char* buffer, std::size_t size) {
    return static_cast<Channel*>(cookie)->owner->fill_input_buffer({buffer, size});
  };
  functions.write = [](void* cookie, const char* text, std::size_t size) {
    const Channel& channel = *static_cast<Channel*>(cookie);
    return std::max<ssize_t>(channel.owner->write(channel.descriptor, {text, size}), 0);
  };
  functions.seek = [](void* cookie, off64_t* offset, int whence) {
    const Channel& channel = *static_cast<Channel*>(cookie);
    const Streams& self = *channel.owner;
    errno = ESPIPE;
    if (!self.descriptors_.is_private(self.rank_, channel.descriptor)) return -1;
    *offset = lseek(channel.descriptor, *offset, whence);
    return *offset < 0 ? -1 : 0;
  };

  Channel& channel = channels_[descriptor];
  channel = {this, descriptor, original};
  channel.stream = fopencookie(&channel, descriptor == STDIN_FILENO ? "r" : "w", functions);
  channel.stream->_fileno = descriptor;  // for fileno(); the stream itself does not use it
  return channel.stream;
}

ssize_t Streams::fill_input_buffer(std::span<char> buffer) {
  if (rank_ == no_rank) return TUTTI_REAL(read)(STDIN_FILENO, buffer.data(), buffer.size());
  state_->get<InputBuffer>(*channels_[STDIN_FILENO].stream, unused_input_);
  return read(buffer);
}

ssize_t Streams::read(std::span<char> buffer) {
  take_buffered_output();
  return descriptors_.read(rank_, buffer);
}

ssize_t Streams::write(int descriptor, std::string_view text) {
  const bool written =
      rank_ == no_rank ? write_all(descriptor, text) : descriptors_.write(rank_, descriptor, text);
  if (!written && switching_) lost_output_error = errno;
  if (rank_ != no_rank && !switching_) descriptors_.flush();
  return written ? static_cast<ssize_t>(text.size()) : -1;
}

void Streams::take_buffered_output() {
  switching_ = true;
  TUTTI_REAL(fflush)(channels_[STDOUT_FILENO].stream);
  switching_ = false;
}

std::optional<int> Streams::descriptor_of(const std::FILE* stream) const {
  const auto* const found = std::ranges::find(channels_, stream, &Channel::stream);
  return found == channels_.end() ? std::nullopt : std::optional(found->descriptor);
}

void Streams::finish() {
  leave();
  descriptors_.flush_all();
  stdin = channels_[STDIN_FILENO].original;
  stdout = channels_[STDOUT_FILENO].original;
  stderr = channels_[STDERR_FILENO].original;
}

}  // namespace tutti::os
