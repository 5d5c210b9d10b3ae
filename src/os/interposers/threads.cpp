// Threads are followed from their start, so that their computation can be charged.

#include "os/processes/threads.hpp"

#include <pthread.h>
#include <threads.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>

#include "os/fibers/process.hpp"
#include "os/real.hpp"

using tutti::os::Threads;

TUTTI_INTERPOSER int pthread_create(pthread_t* id, const pthread_attr_t* attributes,
                                    void* (*body)(void*), void* argument) noexcept {
  // A program's symbols do not show that it opens a Fortran unit with ASYNCHRONOUS='YES'.
  if (tutti::os::Process::of_running_rank() != nullptr) {
    std::fputs(
        "tutti: a rank starts a thread, as Fortran does for an asynchronous unit; run the program "
        "with '--ranks-as processes'\n",
        stderr);
    _exit(2);
  }
  return Threads::of_process().create(id, attributes, body, argument);
}

TUTTI_INTERPOSER int pthread_join(pthread_t id, void** result) {
  const int error = TUTTI_REAL(pthread_join)(id, result);
  if (error == 0) Threads::of_process().joined(id);
  return error;
}

// The C library's own C11 functions bypass the two above. Results travel in the same register.
TUTTI_INTERPOSER int thrd_create(thrd_t* id, thrd_start_t body, void* argument) {
  const auto as_posix = reinterpret_cast<void* (*)(void*)>(reinterpret_cast<void*>(body));
  return pthread_create(id, nullptr, as_posix, argument) == 0 ? thrd_success : thrd_error;
}

TUTTI_INTERPOSER int thrd_join(thrd_t id, int* result) {
  void* returned = nullptr;
  if (pthread_join(id, &returned) != 0) return thrd_error;
  if (result != nullptr) *result = static_cast<int>(reinterpret_cast<std::intptr_t>(returned));
  return thrd_success;
}
