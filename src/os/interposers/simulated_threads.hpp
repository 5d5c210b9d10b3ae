#pragma once

#include <cerrno>
#include <optional>

#include "os/threads/posix_locks.hpp"

namespace tutti::os {

// Nothing unless the caller is a rank on a fiber that has asked for threads.
inline std::optional<PosixLocks> locks_at(const void* site) {
  Scheduler* const scheduler = Scheduler::of_running_rank();
  if (scheduler == nullptr) [[likely]]
    return std::nullopt;
  return PosixLocks(*scheduler, site);
}

// Gives what a function does that sets errno.
inline int minus_one_if(int error) {
  if (error != 0) errno = error;
  return error == 0 ? 0 : -1;
}

}  // namespace tutti::os

// In the function that the program calls.
#define TUTTI_LOCKS ::tutti::os::locks_at(__builtin_return_address(0))
