#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "drivers/program/estimate/estimator.hpp"
#include "drivers/program/fibers/company.hpp"
#include "drivers/program/spin_watch.hpp"
#include "exec/executor.hpp"
#include "kernel/local_port.hpp"
#include "observe/traces/replayable/recorded_bursts.hpp"
#include "os/fibers/fibers.hpp"
#include "os/stopwatch.hpp"

namespace tutti::drivers {

class RankThreads;

// The port of ranks on fibers. It can charge what they compute between their calls.
class FiberPort final : public kernel::LocalPort, public exec::Locator {
 public:
  FiberPort(kernel::Kernel& kernel, os::Fibers& fibers)
      : LocalPort(kernel), fibers_(fibers), spin_watch_(kernel.ranks()) {}

  void measure_computation(const scenario::Scenario& scenario);

  void take_bursts_from(std::unique_ptr<trace::RecordedBursts> bursts) {
    recorded_ = std::move(bursts);
  }

  SpinWatch& spin_watch() { return spin_watch_; }

  void enter(kernel::CallSite site) override;
  void leave() override;

  bool test(kernel::RequestId request) override;
  std::optional<std::size_t> test_any(std::span<const kernel::RequestId> requests) override;
  std::optional<kernel::Outcome> test_probe(kernel::Envelope envelope) override;
  sim::Time read_clock() override;

  std::byte* locate(kernel::Address address) const override {
    return fibers_.locate(rank(), address);
  }

  // Charges the running rank for what it has computed since `leave`, and up to this call.
  void charge_computation(kernel::CallSite site = {});

  // The running rank's, or null if it has not asked for any.
  RankThreads* threads() const { return threads_; }
  void set_threads(RankThreads* threads) { threads_ = threads; }

  // The parts of `leave` and `charge_computation`, since the bursts of threads also end at `site`,
  // outside MPI. A burst that is too short is kept for later.
  void start_meter();
  kernel::Work stop_meter(kernel::Address site);
  void charge_burst(kernel::Work burst, kernel::CallSite site);

  // For Outings. The running rank's burst goes on elsewhere between the last two, if the first
  // gives its forecast. Meanwhile `served` passes.
  void work_with(os::Away& away);
  Estimator& estimator() { return *estimator_; }
  std::optional<Forecast> send_out();
  void take_back(sim::Time served, bool had_company);

  bool measures() const { return stopwatch_.has_value(); }
  sim::Time shortest_burst() const { return shortest_burst_; }
  bool is_computing() const { return computing_; }

  // The running rank has ended, and owes nothing.
  void forget_computation() {
    if (std::exchange(computing_, false)) estimator_->abandon();
    spin_watch_.program_stops();
    if (away_) travellers_[rank()].served.reset();
  }

 private:
  struct Traveller {
    SpinWatch::Gap gap;
    std::optional<sim::Time> served;  // from when it is home until it is charged
  };

  void suspend() override;
  void plan_outing();
  auto watch_poll(auto make);

  os::Fibers& fibers_;
  RankThreads* threads_ = nullptr;
  SpinWatch spin_watch_;
  std::optional<os::Stopwatch> stopwatch_;
  std::unique_ptr<trace::RecordedBursts> recorded_;
  std::optional<Estimator> estimator_;
  bool computing_ = false;
  bool drops_short_bursts_ = false;
  sim::Time shortest_burst_ = 0;
  std::vector<sim::Time> uncharged_;  // by rank

  os::Away* away_ = nullptr;
  Company company_;
  Forecast forecast_;                  // of the burst that has just begun, if it may go away
  std::vector<Traveller> travellers_;  // by rank
};

}  // namespace tutti::drivers
