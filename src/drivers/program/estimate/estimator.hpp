#pragma once

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "drivers/program/estimate/experience.hpp"
#include "drivers/program/estimate/forecasts.hpp"
#include "drivers/program/estimate/instruments.hpp"
#include "kernel/vocabulary.hpp"
#include "os/measuring/rank_memory.hpp"
#include "os/workers/workers.hpp"
#include "scenario/scenario.hpp"

namespace tutti::drivers {

// Turns what a stopwatch reads between two calls into the work that the program has done: its time
// on an undisturbed core of this machine, with caches of its own, and its traffic with memory. See
// docs/computation.md. It never calls the kernel.
class Estimator {
 public:
  // For all of the scenario's ranks, on fibers.
  explicit Estimator(const scenario::Scenario& scenario);

  // For a rank that is a process, which shares an Experience with the others. To `begin` and
  // `note_reading`, it is rank 0.
  Estimator(const scenario::Scenario& scenario, int rank, Experience& experience);

  // `plan` gives forecasts only after one of these. Fibers may then go away to the workers.
  void make_forecasts();
  void work_with(os::Workers& workers);

  // Just before the stopwatch starts, and just after it has stopped. The call at `site` ends the
  // burst; that address is the same in all ranks, or 0. No other rank may run in between. The
  // rank's simulated `threads` share its caches.
  void begin(int rank, int threads = 1) {
    plan(rank, threads, 0);
    prepare();
  }
  kernel::Work end(kernel::Address site, sim::Time reading);

  // For a part of a burst that goes on. Another thread may call it, though not during a watch.
  kernel::Work lap(kernel::Address site, sim::Time reading);

  // Just after the stopwatch has stopped, if `end` comes only after a wait.
  void note_stop();

  // In place of `end`, for a burst that has no reading.
  void abandon();

  // Programs read the clock through one function of their own, so the site says little.
  void note_reading(int rank) { ranks_[rank].has_read_clock = true; }

  // The halves of `begin`, for a burst that may be worth an outing to a worker. `depth` is that of
  // the program's stack. The forecast is empty if it should run here.
  Forecast plan(int rank, int threads, std::uint64_t depth);
  void prepare();

  // In place of `prepare`. Other ranks may run between these three. The second is on the worker,
  // where `run` runs the program. After the third the burst goes on here, and the reading for `end`
  // is only of that part.
  void send_out();
  void measure_outing(int rank, int worker, const std::function<void()>& run);
  void take_back(int rank);

 private:
  struct Rank {
    os::RankMemory memory;
    // On the simulated node: its share of the caches, and what one core can reach. Both are 0 if
    // memory is not simulated.
    float cache = 0;
    float reach = 0;
    kernel::Address last_site = 0;
    kernel::Address last_call = 0;  // that was not to read the clock
    std::uint32_t readings = 0;     // since then
    bool has_read_clock = false;
  };

  // The burst that has begun.
  struct Burst {
    int rank = 0;
    std::uint64_t key = 0;
    Experience::Origin* origin = nullptr;
    std::int64_t began = 0;    // in ticks; 0 if it was expected to be short
    std::uint64_t data = 0;    // the rank's bytes
    std::uint64_t cache = 0;   // that it has
    std::int64_t stopped = 0;  // likewise, if that has been noted
    float crowding = 0;
    bool is_warm = false;
    bool is_watched = false;
    bool is_isolated = false;
    bool has_company = false;
    bool has_been_away = false;
  };

  // The part of a burst that runs on a worker.
  struct Outing {
    Burst burst;
    os::RankMemory::Ranges to_warm;
    std::uint64_t warmed_bytes = 0;
    double warming_seconds = 0;
    Reading reading;
  };

  void set_up(const scenario::Scenario& scenario, int first_rank);
  void choose_errands();
  bool isolate();
  void watch();
  void note_warming(std::uint64_t bytes, double seconds);
  double cost_of_isolation() const;
  Reading read_burst(float seconds, float lost);
  bool affords(Experience::Errand& errand, double cost, bool is_wanted_early);
  bool affords_watch(Experience::Origin& origin);
  void pay(Experience::Errand& errand, double cost);
  double warming_cost() const;
  float without_switch(float seconds);
  kernel::Work estimate(BurstTimes& times, float seconds);
  BurstTimes::Own* own_times(const BurstTimes& times);
  kernel::Work split(float seconds) const;

  std::unique_ptr<void, decltype(&std::free)> own_experience_{nullptr, std::free};
  Experience& experience_;
  std::vector<Rank> ranks_;
  std::vector<std::vector<BurstTimes::Own>>
      own_times_;  // by the index of all ranks', and then by rank
  int first_rank_ = 0;
  bool shares_caches_ = false;
  bool is_process_ = false;
  std::uint64_t real_cache_ = 0;
  Instruments instruments_;
  Burst burst_;

  // Only with workers.
  os::Workers* workers_ = nullptr;
  std::optional<Forecasts> forecasts_;
  std::vector<Outing> outings_;                                    // by rank
  std::vector<std::unique_ptr<Instruments>> workers_instruments_;  // each makes its own
};

}  // namespace tutti::drivers
