#pragma once

#include <sys/types.h>

#include <cstdint>

#include "os/processes/file.hpp"

namespace tutti::os {

// What a thread waits for. Of several threads, the one that comes last here speaks for all.
enum class Pause : std::uint8_t {
  ended,
  for_threads,        // of its own process
  for_shared_memory,  // a barrier, a semaphore or the like, which other processes can reach
  for_file,           // or a lock on one, a socket, a signal, real time
  for_own_affairs,    // a child, or a standard stream: hardly ever another rank
  none,               // it is running, ready to run, or waiting for a disk
};

// What Linux says that a thread of this process is doing.
class TaskState {
 public:
  // `task` is the same at every call.
  Pause pause(pid_t task);

 private:
  File kept_;  // opening it takes twice as long as reading it
};

bool has_children();

}  // namespace tutti::os
