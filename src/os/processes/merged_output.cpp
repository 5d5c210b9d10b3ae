#include "os/processes/merged_output.hpp"

#include <unistd.h>

#include "os/stopwatch.hpp"

namespace tutti::os {

MergedOutput::MergedOutput(bool is_tagged)
    : mergers_{LineMerger(STDOUT_FILENO), LineMerger(STDERR_FILENO)} {
  for (LineMerger& merger : mergers_)
    merger.set_tagged(is_tagged);
}

void MergedOutput::add(int rank, int stream, std::string_view text) {
  last_output_ = real_seconds();
  mergers_[stream].add(rank, text);
  mergers_[stream].flush();
}

void MergedOutput::show_prompt() {
  constexpr double quiet_seconds = 0.1;
  if (real_seconds() - last_output_ < quiet_seconds || isatty(STDIN_FILENO) == 0) return;
  for (LineMerger& merger : mergers_) {
    merger.release(0);
    merger.flush();
  }
}

void MergedOutput::finish() {
  mergers_[0].finish(isatty(STDOUT_FILENO) != 0);
  mergers_[1].finish(true);
}

}  // namespace tutti::os
