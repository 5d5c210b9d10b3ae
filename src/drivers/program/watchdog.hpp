#pragma once

#include <csignal>
#include <functional>

namespace tutti::drivers {

// Lets the real world into a run: the passing of real time, and the user's wish to stop. There is
// one in a process.
class Watchdog {
 public:
  // A run stops between turns. If a rank holds on to its turn, `force_stop` is called from a signal
  // handler instead, and must end the process.
  explicit Watchdog(std::function<void(int signal)> force_stop);

  // SIGINT or SIGTERM once one has come, else 0.
  static int stop_signal() { return stop_signal_; }

  // The run is stopping, and needs no forcing.
  static void stand_down();

  // Call at each turn. True about ten times a real second.
  bool tick() { return --turns_to_look_ <= 0 && look_at_clock(); }

 private:
  static void on_signal(int signal);
  static void on_alarm(int signal);
  bool look_at_clock();

  static inline volatile std::sig_atomic_t stop_signal_ = 0;
  static inline std::function<void(int)> force_stop_;
  int turns_between_looks_ = 1;
  int turns_to_look_ = 1;
  double looked_;
  double ticked_;
};

}  // namespace tutti::drivers
