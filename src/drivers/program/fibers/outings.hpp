#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <vector>

#include "drivers/program/fibers/fiber_port.hpp"
#include "os/fibers/away.hpp"

namespace tutti::drivers {

// Lets ranks compute on workers while the kernel goes on.
//
// A rank that sets out gets an alarm a small part of the way into its forecast burst. Until then
// others take their turns and set out too. At the alarm the kernel waits for the burst to end, and
// the rank is charged for what is left of it. So only a burst that turns out many times shorter
// than its forecast ends late.
class Outings final : os::Away::Listener {
 public:
  Outings(const scenario::Scenario& scenario, kernel::Kernel& kernel, FiberPort& port,
          os::Fibers& fibers);

  // The turns of a rank's alarm name this waiter.
  kernel::Rank waiter_of(kernel::Rank rank) const { return scenario_.ranks() + rank; }

  bool is_any_out() const { return out_ > 0; }

  // After each turn of a rank's fiber. The main thread computes too, once the helpers have enough.
  void end_turn() {
    if (leaving_) hand_over();
  }

  // At a rank's alarm. True if it is ready to come home; otherwise it has another alarm.
  bool await(kernel::Rank rank);

  // Keeps a turn that needs the rank's fiber until the rank is home. False if it is there now.
  bool put_off(kernel::Turn turn);

 private:
  struct Outing {
    bool is_out = false;
    bool may_be_extended = false;
    bool has_company = false;
    sim::Time start = 0;
    sim::Time forecast = 0;
    float streaming = 0;
    double slowdown = 1;
    std::atomic<double> began = 0;  // in real seconds; 0 while it is queued
  };

  void sets_out() override;
  void came_home() override;
  void hand_over();
  void run(kernel::Rank rank, int worker);
  double seconds_until_extension(const Outing& outing) const;

  const scenario::Scenario& scenario_;
  kernel::Kernel& kernel_;
  FiberPort& port_;
  os::Away& away_;
  os::Workers& workers_;
  std::vector<Outing> outings_;  // by rank
  std::multimap<kernel::Rank, kernel::Token> put_off_;
  std::optional<kernel::Rank> leaving_;
  int out_ = 0;
};

}  // namespace tutti::drivers
