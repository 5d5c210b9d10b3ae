#include "tools/points/held_signals.hpp"

namespace tutti::tools {

HeldSignals::HeldSignals() {
  // If it is ignored, children leave no status.
  std::signal(SIGCHLD, SIG_DFL);
  sigemptyset(&held_);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGCHLD}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&held_, signal);
  }
  sigprocmask(SIG_BLOCK, &held_, &before_);
}

int HeldSignals::wait(std::chrono::milliseconds time) const {
  const timespec limit{time.count() / 1000, time.count() % 1000 * 1'000'000};
  const int signal = sigtimedwait(&held_, nullptr, &limit);
  if (signal <= 0 || signal == SIGCHLD) return 0;
  raise(signal);  // so that it is pending again
  return signal;
}

void HeldSignals::release() const {
  sigprocmask(SIG_SETMASK, &before_, nullptr);
}

}  // namespace tutti::tools
