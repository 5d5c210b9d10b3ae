#include "drivers/program/watchdog.hpp"

#include <sys/time.h>

#include <algorithm>
#include <utility>

#include "os/stopwatch.hpp"

namespace tutti::drivers {
namespace {

void handle(int signal, void (*handler)(int), unsigned flags) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(SA_ONSTACK | flags);
  sigaction(signal, &action, nullptr);
}

bool is_ignored(int signal) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

}  // namespace

Watchdog::Watchdog(std::function<void(int)> force_stop)
    : looked_(os::real_seconds()), ticked_(looked_) {
  force_stop_ = std::move(force_stop);
  for (const int signal : {SIGINT, SIGTERM}) {
    if (!is_ignored(signal)) handle(signal, on_signal, SA_RESTART);
  }
  handle(SIGALRM, on_alarm, SA_RESETHAND | SA_NODEFER);
}

// The first alarm forces the stop. That is not safe in a handler, so should it hang, the second
// alarm kills the process.
void Watchdog::on_signal(int signal) {
  if (stop_signal_ != 0) return;
  stop_signal_ = signal;
  const itimerval alarms{.it_interval = {.tv_sec = 5}, .it_value = {.tv_usec = 500'000}};
  setitimer(ITIMER_REAL, &alarms, nullptr);
}

void Watchdog::on_alarm(int /*signal*/) {
  force_stop_(stop_signal_ != 0 ? stop_signal_ : SIGALRM);
}

void Watchdog::stand_down() {
  const itimerval none{};
  setitimer(ITIMER_REAL, &none, nullptr);
}

// A turn may take nanoseconds or minutes, so the number between looks adapts.
bool Watchdog::look_at_clock() {
  constexpr double between_looks = 1e-3;
  constexpr double between_ticks = 0.1;
  constexpr int most_turns = 256;

  const double now = os::real_seconds();
  const bool too_soon = now - std::exchange(looked_, now) < between_looks;
  turns_between_looks_ = too_soon ? std::min(2 * turns_between_looks_, most_turns) : 1;
  turns_to_look_ = turns_between_looks_;
  if (now - ticked_ < between_ticks) return false;
  ticked_ = now;
  return true;
}

}  // namespace tutti::drivers
