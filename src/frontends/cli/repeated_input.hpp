#pragma once

#include <sys/types.h>

namespace tutti::cli {

// Gives each of several runs the same standard input, if that is a file or a pipe.
class RepeatedInput {
 public:
  RepeatedInput();
  RepeatedInput(const RepeatedInput&) = delete;
  RepeatedInput& operator=(const RepeatedInput&) = delete;
  ~RepeatedInput();

  // Before each run. Gives the descriptor that it is to read. Throws InputError.
  int rewind();

 private:
  [[noreturn]] void feed(int pipe) const;
  void stop_feeding();

  off_t start_;       // in a file
  int saved_ = -1;    // what has come through a pipe so far
  int reading_ = -1;  // the pipe to the present run
  pid_t feeder_ = -1;
};

}  // namespace tutti::cli
