#pragma once

#include <array>
#include <string_view>

#include "os/line_merger.hpp"

namespace tutti::os {

// Writes what the ranks' processes print to this one's standard output and error.
class MergedOutput {
 public:
  explicit MergedOutput(bool is_tagged);

  void add(int rank, int stream, std::string_view text);

  // For while rank 0 keeps the baton. If it has gone quiet in the middle of a line, it may be
  // waiting for the user.
  void show_prompt();

  void finish();

 private:
  std::array<LineMerger, 2> mergers_;
  double last_output_ = 0;  // in real seconds
};

}  // namespace tutti::os
