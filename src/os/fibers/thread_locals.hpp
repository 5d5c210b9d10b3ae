#pragma once

#include <cstdint>

namespace tutti::os {

// The register %fs, by which code finds its thread's variables. The compiler takes it to be
// constant, so a function must not use a thread-local, such as errno, on both sides of a change.
std::uint64_t thread_pointer();
void set_thread_pointer(std::uint64_t pointer);

// One more set of every module's thread-local variables, at addresses of its own. The C library's
// are among them, so it has its own errno and pthread_self. Its id for Linux is the process's.
class ThreadLocals {
 public:
  // Throws std::bad_alloc.
  ThreadLocals();
  ThreadLocals(const ThreadLocals&) = delete;
  ThreadLocals& operator=(const ThreadLocals&) = delete;
  ~ThreadLocals();

  void enter() const { set_thread_pointer(pointer_); }

 private:
  std::uint64_t pointer_;
};

}  // namespace tutti::os
