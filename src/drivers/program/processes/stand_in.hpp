#pragma once

#include "host/processes/deadlines.hpp"
#include "drivers/program/processes/remote_port.hpp"

namespace tutti::drivers {

// A thread that ends a rank's turn when the program does not: when all its threads are blocked
// outside MPI, perhaps waiting for another rank, or when they compute or spin for long. Meanwhile
// it copies the rank's messages and does its chores. It sleeps unless the conductor reminds the
// rank that it keeps the baton.
class StandIn {
 public:
  StandIn(host::Line& line, Connection& connection, Turnstile& turnstile, Meter& meter,
          RemotePort& port, bool measures_computation);

 private:
  [[noreturn]] void run();
  void pass_computation();
  void wait_while_blocked();

  host::Line& line_;
  Connection& connection_;
  Turnstile& turnstile_;
  Meter& meter_;
  RemotePort& port_;
  bool measures_computation_;
  host::Threads& threads_ = host::Threads::of_process();
  host::Deadlines& deadlines_ = host::Deadlines::of_process();
};

}  // namespace tutti::drivers
