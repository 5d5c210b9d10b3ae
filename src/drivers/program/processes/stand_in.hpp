#pragma once

#include "drivers/program/processes/remote_port.hpp"
#include "os/processes/deadlines.hpp"

namespace tutti::drivers {

// A thread that ends a rank's turn when the program does not: when all its threads are blocked
// outside MPI, perhaps waiting for another rank, or when they compute or spin for long. Meanwhile
// it copies the rank's messages and does its progress tasks. It sleeps unless the coordinator
// reminds the rank that it keeps the baton.
class StandIn {
 public:
  StandIn(os::Line& line, Connection& connection, MpiLock& mpi_lock, Meter& meter, RemotePort& port,
          bool measures_computation);

 private:
  [[noreturn]] void run();
  void pass_computation();
  void wait_while_blocked();

  os::Line& line_;
  Connection& connection_;
  MpiLock& mpi_lock_;
  Meter& meter_;
  RemotePort& port_;
  bool measures_computation_;
  os::Threads& threads_ = os::Threads::of_process();
  os::Deadlines& deadlines_ = os::Deadlines::of_process();
};

}  // namespace tutti::drivers
