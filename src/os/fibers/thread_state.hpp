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

  std::fexcept_t flags() const {
    std::fexcept_t now = 0;
    if (keep_flags_) std::fegetexceptflag(&now, FE_ALL_EXCEPT);
    return now;
  }
  void restore_flags(std::fexcept_t saved) const {
    if (saved != flags()) std::fesetexceptflag(&saved, FE_ALL_EXCEPT);
  }

  Saved take() { return {std::exchange(program_, {}), std::exchange(own_, {}), error_, flags()}; }

  // In the opposite order, since the two may be one.
  void restore(const Saved& saved) {
    own_ = saved.own;
    program_ = saved.program;
    error_ = saved.error;
    restore_flags(saved.flags);
  }

 private:
  Exceptions& program_ = program_exceptions();
  Exceptions& own_ = own_exceptions();
  int& error_ = errno;
  bool keep_flags_;
};

}  // namespace tutti::os
