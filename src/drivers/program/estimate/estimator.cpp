#include "drivers/program/estimate/estimator.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <unordered_map>
#include <utility>

#include "os/heap.hpp"
#include "os/measuring/traffic_watch.hpp"

namespace tutti::drivers {
namespace {

// The parts of the program's own real time that may go to warming caches, to watching traffic, and
// to doing both for the first bursts from each call site. Those have some time to begin with.
constexpr float warming_share = 0.1F;
constexpr float watching_share = 0.02F;
constexpr double spare_share = 0.05;
constexpr double first_spare = 20e-3;
constexpr std::uint32_t early_errands = 3;

constexpr double between_probes = 50e-6;
constexpr float shortest_probed = 10e-6F;
constexpr float shortest_with_fault = 50e-6F;

// No core streams so many times as fast from its caches as from memory.
constexpr double fastest_stream = 4;

// Counting readings of the clock in such a round tells apart those of most loops.
constexpr std::uint32_t round_of_readings = 24;

std::uint64_t joined(std::uint64_t one, std::uint64_t other) {
  return one * 0x2545'f491'4f6c'dd1d + other;
}

}  // namespace

Estimator::Estimator(const scenario::Scenario& scenario)
    : own_experience_(std::calloc(1, sizeof(Experience)), std::free),
      experience_(*static_cast<Experience*>(own_experience_.get())),
      ranks_(scenario.ranks()) {
  set_up(scenario, 0);
}

Estimator::Estimator(const scenario::Scenario& scenario, int rank, Experience& experience)
    : experience_(experience), ranks_(1), is_process_(true) {
  set_up(scenario, rank);
}

void Estimator::set_up(const scenario::Scenario& scenario, int first_rank) {
  os::RankMemory::begin_noting();
  first_rank_ = first_rank;
  shares_caches_ = scenario.first_ranks() > 1 || first_rank > 0;
  real_cache_ = os::last_level_cache();
  if (!scenario.model.network.node) return;

  // A rank has its share of the node's caches, but cannot reach beyond its own last level.
  std::unordered_map<machine::HostId, int> ranks_of_host;
  for (const machine::HostId host : scenario.first_hosts())
    ++ranks_of_host[host];
  for (std::size_t i = 0; i < ranks_.size(); ++i) {
    const machine::HostId host = scenario.hosts[first_rank + i];
    const machine::Inside& inside = scenario.machine->inside(host);
    const double share = first_rank < scenario.first_ranks()
                             ? static_cast<double>(inside.cores) / ranks_of_host[host]
                             : 1;
    const double reach =
        inside.cores_per_cache > 0 ? inside.cores_per_cache : inside.cores / inside.numa_domains;
    ranks_[i].cache = static_cast<float>(inside.cache * share + 1);
    ranks_[i].reach = static_cast<float>(inside.cache * reach + 1);
  }
}

void Estimator::begin(int rank, int threads) {
  Rank& own = ranks_[rank];
  if (std::exchange(own.has_read_clock, false)) {
    own.readings = own.readings % round_of_readings + 1;
  } else if (own.last_site != 0) {
    own.last_call = own.last_site;
    own.readings = 0;
  }
  const std::uint64_t key = joined(own.last_call, own.readings);
  Experience::Origin& origin = experience_.origins[key];
  burst_ = {.rank = rank,
            .key = key,
            .origin = &origin,
            .data = own.memory.bytes(),
            .cache = static_cast<std::uint64_t>(
                std::ceil(std::min(own.cache / static_cast<float>(threads), own.reach)))};
  if (origin.visits++ == 0 || origin.longest >= BurstTimes::shortest_estimated) prepare(own);
  os::RankMemory::set_running(&own.memory);
}

// The first bursts from a call site are warm and cold in turn, to learn the difference.
void Estimator::prepare(const Rank& rank) {
  Experience::Origin& origin = *burst_.origin;
  const bool is_new = origin.visits == 1;
  os::fault_heap_ahead();
  os::RankMemory::make_room();
  if (shares_caches_ && affords(origin.warming, warming_cost(), origin.visits % 2 == 1)) {
    clock_.start();
    const std::uint64_t bytes = rank.memory.warm(real_cache_);
    const double cost = sim::to_seconds(clock_.stop());
    pay(origin.warming, cost);
    burst_.is_warm = true;
    if (bytes > 0) experience_.warming_rate = static_cast<double>(bytes) / cost;
  }
  burst_.crowding = is_new || origin.longest >= shortest_probed ? crowding() : crowding_;

  const double most_traffic = fastest_stream * experience_.stream_rate * origin.longest;
  const bool may_leave_cache =
      is_new || most_traffic == 0 || most_traffic > static_cast<double>(burst_.cache);
  if (burst_.cache > 0 && burst_.data > burst_.cache && may_leave_cache && affords_watch(origin)) {
    if (experience_.stream_rate == 0) experience_.stream_rate = os::probe_stream_rate();
    clock_.start();
    burst_.is_watched = os::begin_watch(rank.memory.ranges(), burst_.cache, is_process_ ? 2 : 1);
    // Ending it takes about as long again.
    experience_.watch_cost = 2 * sim::to_seconds(clock_.stop());
    pay(origin.watching, experience_.watch_cost);
  }
  burst_.began = os::Stopwatch::ticks();
}

bool Estimator::affords(Experience::Errand& errand, double cost, bool is_wanted_early) {
  if (errand.credit < cost) {
    const bool is_early = is_wanted_early && errand.done < early_errands;
    if (!is_early || experience_.spare + first_spare < cost) return false;
  }
  ++errand.done;
  return true;
}

// Until its first watches, a call site has no traffic at all. So they wait only until its bursts
// have taken as long as they will. Undisturbed bursts come between them, to tell their lengths by.
bool Estimator::affords_watch(Experience::Origin& origin) {
  Experience::Errand& errand = origin.watching;
  const double cost = experience_.watch_cost;
  if (errand.done >= early_errands) return affords(errand, cost, false);
  if (errand.done > 0 && (origin.visits < 4 || origin.visits % 2 == 1)) return false;
  if (errand.credit < watching_share * cost * (errand.done + 1)) return affords(errand, cost, true);
  ++errand.done;
  return true;
}

void Estimator::pay(Experience::Errand& errand, double cost) {
  if (errand.done <= early_errands)
    experience_.spare -= cost;
  else
    errand.credit -= static_cast<float>(cost);
}

double Estimator::warming_cost() const {
  const std::uint64_t bytes = ranks_[burst_.rank].memory.most_warmed(real_cache_);
  return static_cast<double>(bytes) / std::clamp(experience_.warming_rate, 5e9, 30e9);
}

// One probe may fall into a pause of the neighbour's, so the latest few count together.
float Estimator::crowding() {
  const double since = seconds_of(os::Stopwatch::ticks() - probed_);
  if (since < between_probes) return crowding_;
  const int probes = experience_.crowding.is_new() ? 50 : since > 8 * between_probes ? 4 : 1;
  for (int probe = 0; probe < probes; ++probe)
    crowding_ += (experience_.crowding.rate(os::probe_crowding()) - crowding_) / 3;
  probed_ = os::Stopwatch::ticks();
  return crowding_;
}

// A process finds even its code cold after a switch. What that costs shows in the shortest third of
// all bursts, which do next to nothing; if they take longer, they do work too.
float Estimator::without_switch(float seconds) {
  if (!is_process_) return seconds;
  constexpr float step = 10e-9F;
  constexpr float longest_empty = 3.5e-6F;
  float& empty = experience_.empty_burst;
  empty = std::clamp(empty + (seconds > empty ? step : -2 * step), 0.F, longest_empty);
  return seconds < 1.5F * empty ? 0 : seconds - empty;
}

// Only the fault of a huge page takes long, and it shows in the memory that the process holds.
// Those of Tutti's own work since the last look count too.
int Estimator::new_huge_faults() {
  constexpr long most_of_a_huge_page = 1536;
  const os::PageFaults before = std::exchange(page_faults_, os::count_page_faults());
  return static_cast<int>(
      std::min(page_faults_.count - before.count,
               (page_faults_.peak_kib - before.peak_kib) / most_of_a_huge_page));
}

void Estimator::abandon() {
  os::RankMemory::set_running(nullptr);
  if (std::exchange(burst_.is_watched, false)) os::end_watch();
}

kernel::Work Estimator::end(kernel::Address site, sim::Time reading) {
  os::RankMemory::set_running(nullptr);
  ranks_[burst_.rank].last_site = site;
  return lap(site, reading);
}

kernel::Work Estimator::lap(kernel::Address site, sim::Time reading) {
  const float seconds = without_switch(static_cast<float>(sim::to_seconds(reading)));
  BurstTimes& times = experience_.times[joined(burst_.key, site)];
  kernel::Work work{seconds};
  if (seconds >= BurstTimes::shortest_estimated || burst_.is_watched)
    work = estimate(times, seconds);
  else
    times.add_short(seconds, experience_.empty_burst);

  Experience::Origin& origin = *burst_.origin;
  origin.longest =
      std::max(static_cast<float>(work.amount + work.memory_seconds), 0.9F * origin.longest);
  origin.warming.credit += warming_share * seconds;
  origin.watching.credit += watching_share * seconds;
  experience_.spare += spare_share * seconds;
  return work;
}

kernel::Work Estimator::estimate(BurstTimes& times, float seconds) {
  constexpr double shortest_preemption = 20e-6;
  const double elapsed = burst_.began > 0 ? seconds_of(os::Stopwatch::ticks() - burst_.began) : 0;
  const bool was_watched = std::exchange(burst_.is_watched, false);
  const os::WatchedTraffic traffic = was_watched ? os::end_watch() : os::WatchedTraffic();
  const auto lost = static_cast<float>(seconds_of(traffic.lost_ticks));
  const float net = std::max(seconds - lost, seconds / 20 + 1e-9F);
  const float after = net >= shortest_probed ? crowding() : crowding_;
  const Reading reading{.seconds = net,
                        .crowding_before = burst_.began > 0 ? burst_.crowding : after,
                        .crowding_after = after,
                        .worst_crowding = experience_.crowding.worst_lately(),
                        .is_cold = shares_caches_ && !burst_.is_warm,
                        .warming = static_cast<float>(warming_cost()),
                        .was_preempted = elapsed > seconds + shortest_preemption,
                        .was_watched = was_watched,
                        .huge_faults = net >= shortest_with_fault ? new_huge_faults() : 0,
                        .is_of_root = first_rank_ + burst_.rank == 0,
                        .watching = lost,
                        .switching = experience_.empty_burst};
  const float estimated = times.estimate(reading, own_times(times), experience_.common);

  if (was_watched) {
    pay(burst_.origin->watching, lost);
    const double seen = traffic.ticks > 0 ? std::min(seconds_of(traffic.ticks) / net, 1.0) : 1;
    // A watch that has ended before the cache could fill says nothing.
    const double most_seen = fastest_stream * experience_.stream_rate * net * seen;
    if (seen == 1 || most_seen > static_cast<double>(burst_.cache)) {
      const bool fits = traffic.bytes <= static_cast<double>(burst_.cache);
      const double passes = fits ? 0 : traffic.bytes / seen / static_cast<double>(burst_.data);
      burst_.origin->traffic.add(estimated, static_cast<float>(passes));
    }
  }
  return split(estimated);
}

BurstTimes::Own* Estimator::own_times(const BurstTimes& times) {
  const std::size_t index = experience_.times.index_of(times);
  if (index >= own_times_.size()) own_times_.resize(index + 1);
  if (own_times_[index].empty() && times.are_long()) own_times_[index].resize(ranks_.size());
  return own_times_[index].empty() ? nullptr : &own_times_[index][burst_.rank];
}

// The core has waited for as long as it takes to stream those bytes, but no longer than it ran.
kernel::Work Estimator::split(float seconds) const {
  const auto cache = static_cast<double>(burst_.cache);
  const auto data = static_cast<double>(burst_.data);
  if (cache == 0 || data <= cache) return {seconds};
  const double rate = experience_.stream_rate;
  const double bytes =
      std::min(burst_.origin->traffic.passes(seconds) * data, fastest_stream * rate * seconds);
  if (bytes <= cache) return {seconds};
  const double waiting = std::min<double>(bytes / rate, seconds);
  return {.amount = seconds - waiting, .memory_seconds = waiting, .memory_bytes = bytes};
}

}  // namespace tutti::drivers
