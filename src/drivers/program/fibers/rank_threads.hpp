#pragma once

#include <algorithm>
#include <memory>
#include <queue>
#include <string_view>
#include <vector>

#include "api/mpi/process.hpp"
#include "drivers/program/fibers/fiber_port.hpp"
#include "os/threads/scheduler.hpp"

namespace tutti::drivers {

// Connects the threads of a rank on a fiber to the kernel.
//
// Each thread that is in a call has a seat, which the kernel knows as a waiter. The others wait for
// their time in the rank, which has one more waiter for its alarms.
class RankThreads final : public os::Scheduler {
 public:
  class Owner {
   public:
    virtual ~Owner() = default;

    // A number above all ranks, whose turns are the running rank's.
    virtual kernel::Rank new_waiter() = 0;
    [[noreturn]] virtual void refuse(std::string_view reason) = 0;
  };

  // In the rank. Its cores take `slowdown` times as long as this machine's, and lie in so many
  // memory `domains`.
  RankThreads(const Setup& setup, double slowdown, int domains, Owner& owner,
              kernel::Kernel& kernel, FiberPort& port, os::Fibers& fibers, mpi::Process& process);

  int busy_cores() const { return std::min(most_threads(), setup().cores); }

  // Around a call at the port. The first charges the rank for all that has led up to it.
  void arrive(kernel::CallSite site);
  void depart();

  // In place of `arrive`, for a thread that has just departed and must not let another run.
  void arrive_at_once();

  // Within a call: returns when the thread's next turn has begun.
  void suspend();

 private:
  struct Seat {
    kernel::Rank waiter = 0;
    bool is_taken = false;
    Thread* parked = nullptr;
  };

  sim::Time now() override { return kernel_.clock_of(process_.rank()); }
  void start_meter() override;
  sim::Time stop_meter(const void* site, double seconds_spun) override;
  Thread* await_turn(sim::Time due) override;
  void give_way() override;
  [[noreturn]] void fail(std::string_view reason) override;

  void take_seat();
  Seat* seat_of(kernel::Rank waiter);
  void charge_lead(kernel::CallSite site);
  void act_for(kernel::Turn turn, kernel::Rank waiter);

  double slowdown_;
  int domains_;
  Owner& owner_;
  kernel::Kernel& kernel_;
  FiberPort& port_;
  os::Fibers& fibers_;
  mpi::Process& process_;
  std::vector<Seat> seats_;  // the first is the rank's own
  kernel::Rank alarm_waiter_ = kernel::unknown_rank;
  std::priority_queue<sim::Time, std::vector<sim::Time>, std::greater<>> alarms_;
  std::vector<kernel::Token> put_off_;  // progress tasks that came while no thread was in MPI
  kernel::Work work_;                   // of all threads, since the rank was last charged
};

}  // namespace tutti::drivers
