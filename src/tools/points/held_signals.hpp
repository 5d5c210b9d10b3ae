#pragma once

#include <chrono>
#include <csignal>

namespace tutti::tools {

// While this lives, Ctrl-C, SIGTERM and SIGHUP are put off, so that work under way can be stopped
// first. They take effect when it ends. For a process with one thread.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { release(); }

  // Ends early if a child ends or a signal comes. Gives that signal, or 0.
  int wait(std::chrono::milliseconds time) const;

  // For a forked child.
  void release() const;

 private:
  sigset_t held_{};
  sigset_t before_{};
};

}  // namespace tutti::tools
