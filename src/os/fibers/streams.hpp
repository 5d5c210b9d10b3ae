#pragma once

#include <array>
#include <cstdio>
#include <optional>
#include <span>
#include <string_view>

#include "os/fibers/descriptors.hpp"
#include "os/fibers/rank_state.hpp"
#include "os/world.hpp"

namespace tutti::os {

// Replaces stdin, stdout and stderr, and with them the C++ streams, by streams that act for
// whichever rank is running. Outside a rank they go straight to their descriptors.
class Streams {
 public:
  Streams();
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;
  ~Streams();

  void enter(int rank, RankState& state) {
    rank_ = rank;
    state_ = &state;
  }

  void leave() {
    const std::FILE& output = *channels_[1].stream;
    if (output._IO_write_ptr != output._IO_write_base) take_buffered_output();
    rank_ = no_rank;
  }

  void tag_lines() { descriptors_.tag_lines(); }

  // For the running rank.
  ssize_t read(std::span<char> buffer);
  ssize_t write(int descriptor, std::string_view text);
  void flush_lines() { descriptors_.flush(); }

  // Calls a function that closes or replaces one of the running rank's standard descriptors.
  template <class Change>
  int redirect(int descriptor, Change change) {
    descriptors_.before_change(*state_, descriptor);
    const int result = change();
    descriptors_.after_change(descriptor);
    return result;
  }

  // Nothing if it is not one of the three.
  std::optional<int> descriptor_of(const std::FILE* stream) const;

  // Writes out all text, unfinished lines too, and puts the C library's own streams back.
  void finish();

  // In the child of a fork, which must not write what its parent will.
  void abandon() { rank_ = no_rank; }

 private:
  struct Channel {
    Streams* owner = nullptr;
    int descriptor = 0;
    std::FILE* original = nullptr;
    std::FILE* stream = nullptr;
  };

  class InputBuffer;

  std::FILE* open(int descriptor, std::FILE* original);
  ssize_t fill_input_buffer(std::span<char> buffer);
  void take_buffered_output();

  Descriptors descriptors_;
  std::array<Channel, standard_descriptors> channels_;
  std::FILE unused_input_{};
  int rank_ = no_rank;
  RankState* state_ = nullptr;
  bool switching_ = false;  // the program did not ask for this write, so it can wait
};

}  // namespace tutti::os
