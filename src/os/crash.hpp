#pragma once

#include <array>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace tutti::os {

inline constexpr std::array fatal_signals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

struct Crash {
  int signal = 0;
  std::uint64_t address = 0;  // that could not be reached
  std::uint64_t stack_pointer = 0;
  bool was_writing = false;
  bool out_of_memory = false;  // it follows an allocation that `ulimit` has refused

  bool is_bad_access() const { return signal == SIGSEGV || signal == SIGBUS; }
};

// While it exists, a fatal signal calls `report` on a stack of its own. If that returns or crashes
// in turn, the signal ends the process as usual.
class CrashHandler {
 public:
  explicit CrashHandler(std::function<void(const Crash&)> report);
  CrashHandler(const CrashHandler&) = delete;
  CrashHandler& operator=(const CrashHandler&) = delete;
  ~CrashHandler();

  // False if a library, such as a sanitizer, has a handler of its own.
  static bool is_needed();

  // A new one for the handler, on which the calling thread takes fatal signals from now on.
  static void give_thread_a_stack();

 private:
  static inline const CrashHandler* installed_ = nullptr;

  std::function<void(const Crash&)> report_;
};

}  // namespace tutti::os
