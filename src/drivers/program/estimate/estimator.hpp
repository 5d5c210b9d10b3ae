#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include "drivers/program/estimate/experience.hpp"
#include "kernel/vocabulary.hpp"
#include "os/measuring/core_probes.hpp"
#include "os/measuring/rank_memory.hpp"
#include "os/stopwatch.hpp"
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

  // Just before the stopwatch starts, and just after it has stopped. The call at `site` ends the
  // burst; that address is the same in all ranks, or 0. No other rank may run in between. The
  // rank's simulated `threads` share its caches.
  void begin(int rank, int threads = 1);
  kernel::Work end(kernel::Address site, sim::Time reading);

  // For a part of a burst that goes on. Another thread may call it, though not during a watch.
  kernel::Work lap(kernel::Address site, sim::Time reading);

  // In place of `end`, for a burst that has no reading.
  void abandon();

  // Programs read the clock through one function of their own, so the site says little.
  void note_reading(int rank) { ranks_[rank].has_read_clock = true; }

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
    std::int64_t began = 0;   // in ticks; 0 if it was expected to be short
    std::uint64_t data = 0;   // the rank's bytes
    std::uint64_t cache = 0;  // that it has
    float crowding = 0;
    bool is_warm = false;
    bool is_watched = false;
  };

  void set_up(const scenario::Scenario& scenario, int first_rank);
  void prepare(const Rank& rank);
  bool affords(Experience::Errand& errand, double cost, bool is_wanted_early);
  bool affords_watch(Experience::Origin& origin);
  void pay(Experience::Errand& errand, double cost);
  double warming_cost() const;
  float crowding();
  float without_switch(float seconds);
  int new_huge_faults();
  kernel::Work estimate(BurstTimes& times, float seconds);
  BurstTimes::Own* own_times(const BurstTimes& times);
  kernel::Work split(float seconds) const;
  double seconds_of(std::int64_t ticks) const { return sim::to_seconds(clock_.to_time(ticks)); }

  std::unique_ptr<void, decltype(&std::free)> own_experience_{nullptr, std::free};
  Experience& experience_;
  std::vector<Rank> ranks_;
  std::vector<std::vector<BurstTimes::Own>>
      own_times_;  // by the index of all ranks', and then by rank
  int first_rank_ = 0;
  bool shares_caches_ = false;
  bool is_process_ = false;
  os::PageFaults page_faults_;
  std::uint64_t real_cache_ = 0;
  os::Stopwatch clock_;
  std::int64_t probed_ = 0;  // in ticks
  float crowding_ = 0;       // then
  Burst burst_;
};

}  // namespace tutti::drivers
