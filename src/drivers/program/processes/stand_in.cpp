#include "drivers/program/processes/stand_in.hpp"

#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/input_error.hpp"
#include "os/measuring/traffic_watch.hpp"
#include "os/real.hpp"

namespace tutti::drivers {
namespace {

using os::Pause;

// A wait for a child or for input takes no simulated time if it is shorter, so that runs repeat.
constexpr std::uint32_t patience_with_own_affairs_ms = 2000;
constexpr std::uint32_t long_computation_ms = 1000;

}  // namespace

StandIn::StandIn(os::Line& line, Connection& connection, MpiLock& mpi_lock, Meter& meter,
                 RemotePort& port, bool measures_computation)
    : line_(line),
      connection_(connection),
      mpi_lock_(mpi_lock),
      meter_(meter),
      port_(port),
      measures_computation_(measures_computation) {
  // Signals are for the program's threads.
  sigset_t blocked;
  sigset_t users;
  sigfillset(&blocked);
  for (const int crash : {SIGSEGV, SIGBUS, SIGFPE, SIGILL})
    sigdelset(&blocked, crash);
  pthread_sigmask(SIG_SETMASK, &blocked, &users);
  pthread_t thread{};
  const auto body = [](void* self) -> void* { static_cast<StandIn*>(self)->run(); };
  const int error = TUTTI_REAL(pthread_create)(&thread, nullptr, body, this);
  pthread_sigmask(SIG_SETMASK, &users, nullptr);
  if (error != 0) throw InputError("cannot start a thread: {}", std::strerror(error));
  deadlines_.begin_keeping();
}

void StandIn::run() {
  while (true) {
    const std::uint32_t kept_ms = line_.await_reminder();
    const Pause pause = threads_.pause();
    if (pause == Pause::ended) std::exit(0);  // as a process does when its last thread ends
    if (pause == Pause::none) {
      const bool is_long = measures_computation_ && kept_ms >= long_computation_ms;
      if (is_long || deadlines_.earliest() != sim::never)
        mpi_lock_.stand_in([this] { pass_computation(); });
    } else if (pause != Pause::for_own_affairs || kept_ms >= patience_with_own_affairs_ms) {
      mpi_lock_.stand_in([this] { wait_while_blocked(); });
    }
  }
}

// Only once it has been long, or has lasted until a thread's deadline.
void StandIn::pass_computation() {
  if (os::is_watching()) return;  // it could not reach the rank's buffers
  const sim::Time deadline = deadlines_.earliest();
  const sim::Time left = std::max<sim::Time>(deadline - connection_.now(), 0);
  const sim::Time computed = meter_.uncharged();
  if (measures_computation_) {
    const sim::Time ahead = computed + meter_.delay(connection_.now());
    if (ahead >= left || threads_.elapsed(1) >= sim::second / 2) port_.charge_computation();
  } else if (computed >= std::max(left, meter_.patience())) {
    port_.sleep(left);
  }
  deadlines_.expire(connection_.now());
}

void StandIn::wait_while_blocked() {
  threads_.read_clocks();
  port_.charge_computation();
  deadlines_.expire(connection_.now());
  while (true) {
    const Pause pause = threads_.wait_until_quiet(0);
    if (pause == Pause::none || pause == Pause::ended) return;
    // If they all wait for each other without end, a signal or a thread of a library will come.
    const bool has_deadline = deadlines_.earliest() != sim::never;
    Outside outside = Outside::world;
    if (pause == Pause::for_shared_memory) outside = Outside::ranks;
    if (pause == Pause::for_threads && has_deadline) outside = Outside::itself;
    if (!mpi_lock_.rest_for_others(outside)) return;
  }
}

}  // namespace tutti::drivers
