#pragma once

#include <cerrno>
#include <cfenv>
#include <utility>

#include "os/fibers/cpp_library.hpp"

namespace tutti::os {

// What the libraries keep for each thread. A rank keeps its own on its stack while it is parked.
// The switch itself saves the rounding mode, and the floating-point flags of float and double.
class ThreadState {
 public:
  struct Saved {
    Exceptions program;
    Exceptions own;
    int error = 0;
    std::fexcept_t flags = 0;
  };

  // The flags of long double are slow to change, so they are kept only if the program looks.
  explicit ThreadState(bool keep_flags) : keep_flags_(keep_flags) {}

  Saved take() {
    Saved saved{std::exchange(program_, {}), std::exchange(own_, {}), error_};
    if (keep_flags_) std::fegetexceptflag(&saved.flags, FE_ALL_EXCEPT);
    return saved;
  }

  // In the opposite order, since the two may be one.
  void restore(const Saved& saved) {
    own_ = saved.own;
    program_ = saved.program;
    error_ = saved.error;
    if (keep_flags_) std::fesetexceptflag(&saved.flags, FE_ALL_EXCEPT);
  }

 private:
  Exceptions& program_ = program_exceptions();
  Exceptions& own_ = own_exceptions();
  int& error_ = errno;
  bool keep_flags_;
};

}  // namespace tutti::os
