#pragma once

#include <algorithm>
#include <atomic>
#include <optional>

#include "base/time.hpp"
#include "drivers/program/estimate/estimator.hpp"
#include "os/processes/line.hpp"
#include "os/processes/threads.hpp"
#include "scenario/scenario.hpp"

namespace tutti::drivers {

// Says what a rank owes for the computation of all its threads. Simulated time stands still during
// the rank's turn, so all that they compute in one turn starts at the same instant.
class Meter {
 public:
  Meter(const scenario::Scenario& scenario, os::Line& line);

  // Just before `start`. The forecast is empty unless the burst is worth running without the baton.
  Forecast plan();

  // Around what the calling thread computes. `stop` only stops the clocks, and one of the other two
  // follows it: for a burst that the call at `site` ends, or for one whose time means nothing.
  void start();
  void stop() { threads_.stop_computing(); }
  void estimate(kernel::Address site);
  void discard();

  // The burst has stopped, but will be estimated only after a wait.
  void note_stop() { estimator_->note_stop(); }

  void note_reading() {
    if (estimator_) estimator_->note_reading(0);
  }

  // The computation that comes before a call, or none if it is not worth charging yet.
  kernel::Work charge();

  // The rank gives up its turn. What no call has been charged for goes on in the background.
  void end_turn(sim::Time now);

  // How much of that is left, and how much of it delays the rank's calls.
  sim::Time background(sim::Time now) const { return std::max<sim::Time>(busy_until_ - now, 0); }
  sim::Time delay(sim::Time now) const { return measured_ ? background(now) : 0; }

  // How far the rank's computation is ahead of simulated time. Any thread may ask.
  sim::Time lead() const { return measured_ ? uncharged() : 0; }

  // The same, even if computation is to take no time.
  sim::Time uncharged() const;

  sim::Time simulated(sim::Time real) const;

  // How much other threads may compute before simulated time has to move on.
  sim::Time patience() const { return (measured_ ? 1'000 : 20'000) * sim::microsecond * cores_; }

 private:
  sim::Time computed() const { return threads_.elapsed(cores_) + correction_; }
  sim::Time take_reading();
  void correct(sim::Time reading, const kernel::Work& work);

  os::Threads& threads_ = os::Threads::of_process();
  bool measured_;
  bool drops_short_bursts_;
  double slowdown_;
  int cores_;
  sim::Time shortest_burst_;
  sim::Time charged_ = 0;  // in this turn, in real time
  sim::Time busy_until_ = 0;

  std::optional<Estimator> estimator_;
  bool is_in_burst_ = false;
  sim::Time estimated_until_ = 0;          // on the threads' clocks
  std::atomic<sim::Time> correction_ = 0;  // what the estimates in this turn add to those
  kernel::Work memory_part_;               // of what is not yet charged
};

}  // namespace tutti::drivers
