#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <csignal>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "os/processes/file.hpp"
#include "os/processes/shared_area.hpp"

namespace tutti::os {

// How to start one rank.
struct Launch {
  int rank = 0;
  std::string path;
  std::vector<std::string> arguments;            // from the program's own name on
  std::string directory;                         // if it is not the run's
  std::map<std::string, std::string> variables;  // for its environment
  std::map<std::string, std::string> defaults;   // the same, unless the user has set them
  std::uint64_t stack_size = 0;                  // at least
};

// How a rank's first process has ended.
struct Departure {
  int rank = 0;
  int status = 0;
  int signal = 0;  // that killed it, or 0
  LastWords last_words;
  std::string backtrace;  // as lines; only the first rank to crash has one
};

// Throws InputError if the limits on files, processes or memory rule out so many.
void require_room_for_processes(int ranks);

// The ranks' processes. Each leads a process group, which ends when this process does.
class Children {
 public:
  // Where a rank's process writes.
  struct Outlets {
    int output;
    int errors;
    int* start_error;  // in shared memory
  };

  Children();

  // Only rank 0 has any input. Throws InputError.
  void start(const Launch& launch, Outlets outlets);

  // Becomes readable when there are departures.
  const File& signals() const { return signals_; }
  std::vector<Departure> departures();

  const File& lifeline() const { return lifeline_.writing; }

  // Kills all that is left, and waits for it.
  void stop();

 private:
  [[noreturn]] void become(const Launch& launch, Outlets outlets, int lifeline) const;

  pid_t coordinator_;
  rlimit users_file_limit_{};
  sigset_t users_signal_mask_{};
  File signals_;
  Pipe lifeline_ = Pipe::make();
  std::vector<File> lifelines_;  // one each: a group must die even if it has closed its own
  std::map<pid_t, int> running_;
};

}  // namespace tutti::os
