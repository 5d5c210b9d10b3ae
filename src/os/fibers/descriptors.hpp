#pragma once

#include <sys/types.h>

#include <array>
#include <span>
#include <string_view>

#include "os/fibers/rank_state.hpp"
#include "os/line_merger.hpp"

namespace tutti::os {

inline constexpr int standard_descriptors = 3;

constexpr bool is_standard(int descriptor) {
  return descriptor >= 0 && descriptor < standard_descriptors;
}

// Descriptors 0, 1 and 2 as the running rank sees them. Until it redirects them, its output is
// merged with the others' line by line, and only rank 0 has any input.
class Descriptors {
 public:
  Descriptors();

  ssize_t read(int rank, std::span<char> buffer);
  bool write(int rank, int descriptor, std::string_view text);

  // Whether the rank has the file to itself, and so may seek in it.
  bool is_private(int rank, int descriptor) const;

  // Around a call that closes or replaces a descriptor.
  void before_change(RankState& state, int descriptor);
  void after_change(int descriptor);

  void tag_lines();

  // Writes finished lines, or all the text that there is.
  void flush();
  void flush_all();

 private:
  template <int descriptor>
  class Redirection;

  static constexpr int elsewhere = -1;

  LineMerger& merger(int descriptor) { return mergers_[descriptor - 1]; }

  std::array<LineMerger, 2> mergers_{LineMerger(1), LineMerger(2)};

  // The files that the run started with, moved aside once a rank redirects.
  std::array<int, standard_descriptors> originals_{0, 1, 2};

  // Which of those each descriptor leads to now, or `elsewhere`.
  std::array<int, standard_descriptors> targets_{0, 1, 2};
};

}  // namespace tutti::os
