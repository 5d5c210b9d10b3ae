#pragma once

#include <unistd.h>

#include <csignal>
#include <ctime>
#include <optional>

#include "os/real.hpp"

namespace tutti::os {

// Programs hardly use it, and it does no harm to one that resets its handlers.
inline constexpr int interruption_signal = SIGURG;

// What the signal is for. It comes as its value.
enum class Interruption { retry, second, thread };

// Sends that signal to the real thread that has made it. If Linux has no timer to spare, it is
// mute.
class InterruptionTimer {
 public:
  InterruptionTimer(Interruption purpose, clockid_t clock) {
    sigevent event{.sigev_value = {.sival_int = static_cast<int>(purpose)},
                   .sigev_signo = interruption_signal,
                   .sigev_notify = SIGEV_THREAD_ID};
    event._sigev_un._tid = TUTTI_REAL(gettid)();
    if (timer_t timer{}; timer_create(clock, &event, &timer) == 0) timer_ = timer;
  }

  void once(long nanoseconds) const { set({.it_value = length(nanoseconds)}); }
  void repeat(long nanoseconds) const { set({length(nanoseconds), length(nanoseconds)}); }

 private:
  static timespec length(long nanoseconds) {
    return {nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  }

  void set(const itimerspec& times) const {
    if (timer_) timer_settime(*timer_, 0, &times, nullptr);
  }

  std::optional<timer_t> timer_;
};

}  // namespace tutti::os
