#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>

namespace tutti::os {

class Module;

// The register %fs, by which code finds its thread's variables. The compiler takes it to be
// constant, so a function must not use a thread-local, such as errno, on both sides of a change.
std::uint64_t thread_pointer();
void set_thread_pointer(std::uint64_t pointer);

// Calls the function with another thread's variables.
void in_thread(std::uint64_t pointer, const std::function<void()>& function);

// One more set of every module's thread-local variables, at addresses of its own. The C library's
// are among them, so it has its own errno and pthread_self. Its id for Linux is the process's.
class ThreadLocals {
 public:
  // In a rank, they have the first values of that rank's modules. Throws std::bad_alloc.
  ThreadLocals();
  ThreadLocals(const ThreadLocals&) = delete;
  ThreadLocals& operator=(const ThreadLocals&) = delete;
  ~ThreadLocals();

  // Gives each thread of the running rank the first values of a module that it has just loaded.
  static void reset_in_all_threads(const Module& module);

  std::uint64_t pointer() const { return pointer_; }
  void enter() const { set_thread_pointer(pointer_); }

 private:
  std::uint64_t pointer_;
  std::shared_ptr<std::set<std::uint64_t>> of_rank_;  // the pointers of its further threads
};

}  // namespace tutti::os
