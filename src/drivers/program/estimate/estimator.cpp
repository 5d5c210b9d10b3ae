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

// The parts of the program's own real time that may go to warming caches, to watching traffic, to
// stopping the other workers, and to all that for the first bursts from each call site. Those have
// some time to begin with.
constexpr float warming_share = 0.1F;
constexpr float watching_share = 0.02F;
constexpr float isolating_share = 0.02F;
constexpr double spare_share = 0.05;
constexpr double first_spare = 20e-3;
constexpr std::uint32_t early_errands = 3;

constexpr float shortest_probed = 10e-6F;
constexpr double shortest_preemption = 20e-6;
constexpr float shortest_with_fault = 50e-6F;

// No core streams so many times as fast from its caches as from memory.
constexpr double fastest_stream = 4;

// Counting readings of the clock in such a round tells apart those of most loops.
constexpr std::uint32_t round_of_readings = 24;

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

// A shorter burst costs about as much to hand to a worker as to run. With many fibers, the main
// thread has other work while it is on its way.
void Estimator::make_forecasts() {
  const float shortest = is_process_ ? 100e-6F : ranks_.size() < 64 ? 10e-6F : 2e-6F;
  forecasts_.emplace(experience_, first_rank_, static_cast<int>(ranks_.size()), shortest);
}

void Estimator::work_with(os::Workers& workers) {
  workers_ = &workers;
  make_forecasts();
  outings_.resize(ranks_.size());
  workers_instruments_.resize(workers.count());
}

Forecast Estimator::plan(int rank, int threads, std::uint64_t depth) {
  if (burst_.is_isolated) abandon();  // or the other workers would never go on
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
  const Forecast forecast =
      forecasts_ ? forecasts_->begin(rank, joined(key, depth), origin) : Forecast();
  const bool is_long = forecast.seconds > 0;
  if (origin.visits++ == 0 || origin.longest >= BurstTimes::shortest_estimated || is_long)
    choose_errands();
  return is_long && !burst_.is_watched && !burst_.is_isolated ? forecast : Forecast();
}

// The first bursts from a call site are warm and cold in turn, to learn the difference. Isolated
// ones wait until each rank has one with company to compare.
void Estimator::choose_errands() {
  Experience::Origin& origin = *burst_.origin;
  if (workers_ && os::is_heap_short_of_pages()) workers_->ask_for_pages();
  os::fault_heap_ahead();
  os::RankMemory::make_room();
  burst_.began = os::Stopwatch::ticks();
  burst_.is_warm =
      shares_caches_ && affords(origin.warming, warming_cost(), origin.visits % 2 == 1);

  const double most_traffic = fastest_stream * experience_.stream_rate * origin.longest;
  const bool may_leave_cache =
      origin.visits == 1 || most_traffic == 0 || most_traffic > static_cast<double>(burst_.cache);
  burst_.is_watched =
      burst_.cache > 0 && burst_.data > burst_.cache && may_leave_cache && affords_watch(origin);

  constexpr std::uint32_t early_isolations = 2 * early_errands;
  if (origin.outings >= ranks_.size() && !burst_.is_watched) {
    const bool is_early = origin.isolating.done < early_isolations &&
                          origin.isolating.credit > isolating_share * 10 * cost_of_isolation() *
                                                        (origin.isolating.done + 1);
    burst_.is_isolated = is_early || origin.isolating.credit > cost_of_isolation();
    if (burst_.is_isolated) ++origin.isolating.done;
    if (burst_.is_isolated && !is_early) origin.isolating.credit = 0;
  }
}

// The others stand idle while the last of their bursts end, and then during this one.
double Estimator::cost_of_isolation() const {
  return workers_ ? 1.5 * burst_.origin->longest * (workers_->count() - 1) : 0;
}

void Estimator::prepare() {
  const Rank& rank = ranks_[burst_.rank];
  if (burst_.began > 0) {
    if (workers_ && (burst_.is_isolated || burst_.is_watched) && !isolate())
      burst_.is_watched = false;
    if (burst_.is_warm) {
      instruments_.stopwatch().start();
      const std::uint64_t bytes = rank.memory.warm(real_cache_);
      note_warming(bytes, sim::to_seconds(instruments_.stopwatch().stop()));
    }
    const bool is_probed = burst_.origin->visits == 1 || burst_.origin->longest >= shortest_probed;
    burst_.crowding =
        is_probed ? instruments_.crowding(experience_.crowding) : instruments_.last_crowding();
    if (burst_.is_watched) watch();
    burst_.has_company = workers_ && workers_->running() > 0;
    burst_.began = os::Stopwatch::ticks();
  }
  os::RankMemory::set_running(&ranks_[burst_.rank].memory);
}

// Another rank's burst may be far longer, or be waiting for this rank.
bool Estimator::isolate() {
  constexpr double least_patience = 20e-3;
  burst_.is_isolated = workers_->pause(least_patience + 4 * burst_.origin->longest);
  if (!burst_.is_isolated) workers_->resume();
  return burst_.is_isolated;
}

void Estimator::watch() {
  if (experience_.stream_rate == 0) experience_.stream_rate = os::probe_stream_rate();
  const int own_threads = workers_ ? workers_->count() : is_process_ ? 2 : 1;
  instruments_.stopwatch().start();
  burst_.is_watched =
      os::begin_watch(ranks_[burst_.rank].memory.ranges(), burst_.cache, own_threads);
  // Ending it takes about as long again.
  experience_.watch_cost = 2 * sim::to_seconds(instruments_.stopwatch().stop());
  pay(burst_.origin->watching, experience_.watch_cost + cost_of_isolation());
}

void Estimator::note_warming(std::uint64_t bytes, double seconds) {
  pay(burst_.origin->warming, seconds);
  if (bytes > 0) experience_.warming_rate = static_cast<double>(bytes) / seconds;
}

void Estimator::send_out() {
  Outing& outing = outings_[burst_.rank];
  os::RankMemory& memory = ranks_[burst_.rank].memory;
  os::RankMemory::set_running(nullptr);
  os::tutti_whereabouts.memory = &memory;
  ++burst_.origin->outings;
  outing.burst = burst_;
  outing.to_warm = burst_.is_warm ? memory.worth_warming(real_cache_) : os::RankMemory::Ranges();
}

// Of all that the ranks share, it touches only the scale of crowding.
void Estimator::measure_outing(int rank, int worker, const std::function<void()>& run) {
  if (!workers_instruments_[worker]) workers_instruments_[worker] = std::make_unique<Instruments>();
  Instruments& instruments = *workers_instruments_[worker];
  Outing& outing = outings_[rank];
  const std::int64_t start = os::Stopwatch::ticks();
  outing.warmed_bytes = os::RankMemory::fetch(outing.to_warm);
  outing.warming_seconds = instruments.seconds_of(os::Stopwatch::ticks() - start);

  Reading& reading = outing.reading;
  reading.crowding_before = instruments.crowding(experience_.crowding);
  reading.has_company = workers_->running() > 1;
  instruments.stopwatch().start();
  const std::int64_t began = os::Stopwatch::ticks();
  run();
  const double elapsed = instruments.seconds_of(os::Stopwatch::ticks() - began);
  reading.seconds = static_cast<float>(sim::to_seconds(instruments.stopwatch().stop()));
  reading.was_preempted = elapsed > reading.seconds + shortest_preemption;
  reading.crowding_after = instruments.crowding(experience_.crowding);
  reading.has_company |= workers_->running() > 1;
  reading.huge_faults = reading.seconds >= shortest_with_fault ? instruments.new_huge_faults() : 0;
}

void Estimator::take_back(int rank) {
  const Outing& outing = outings_[rank];
  burst_ = outing.burst;
  burst_.has_been_away = true;
  if (burst_.is_warm) note_warming(outing.warmed_bytes, outing.warming_seconds);
  burst_.began = os::Stopwatch::ticks();
  os::RankMemory::set_running(&ranks_[rank].memory);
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
  const double cost = experience_.watch_cost + cost_of_isolation();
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

void Estimator::note_stop() {
  burst_.stopped = os::Stopwatch::ticks();
  instruments_.crowding(experience_.crowding);
}

void Estimator::abandon() {
  os::RankMemory::set_running(nullptr);
  if (std::exchange(burst_.is_watched, false)) os::end_watch();
  if (std::exchange(burst_.is_isolated, false)) workers_->resume();
}

kernel::Work Estimator::end(kernel::Address site, sim::Time reading) {
  os::RankMemory::set_running(nullptr);
  ranks_[burst_.rank].last_site = site;
  const kernel::Work work = lap(site, reading);
  if (std::exchange(burst_.is_isolated, false)) workers_->resume();
  if (forecasts_) {
    // What comes after a call that has brought it home cannot be done on a worker.
    const auto seconds = static_cast<float>(work.amount + work.memory_seconds);
    const float streaming = seconds > 0 ? static_cast<float>(work.memory_seconds) / seconds : 0;
    const float real = burst_.has_been_away ? outings_[burst_.rank].reading.seconds
                                            : static_cast<float>(sim::to_seconds(reading));
    forecasts_->end(burst_.rank, forecasts_->is_long(real), {std::min(seconds, real), streaming},
                    *burst_.origin);
  }
  return work;
}

kernel::Work Estimator::lap(kernel::Address site, sim::Time reading) {
  const float away = burst_.has_been_away ? outings_[burst_.rank].reading.seconds : 0;
  const float seconds = away + without_switch(static_cast<float>(sim::to_seconds(reading)));
  BurstTimes& times = experience_.times[joined(burst_.key, site)];
  kernel::Work work{seconds};
  if (seconds >= BurstTimes::shortest_estimated || burst_.is_watched)
    work = estimate(times, seconds);
  else
    times.add_short(seconds, experience_.empty_burst);

  Experience::Origin& origin = *burst_.origin;
  origin.longest =
      std::max(static_cast<float>(work.amount + work.memory_seconds), 0.9F * origin.longest);
  // Once the difference is known, fewer warm bursts keep track of it.
  constexpr std::uint32_t telling_warm_bursts = 32;
  const float warming = warming_share / (origin.warming.done < telling_warm_bursts ? 1 : 8);
  origin.warming.credit += warming * seconds;
  origin.watching.credit += watching_share * seconds;
  origin.isolating.credit += isolating_share * seconds;
  experience_.spare += spare_share * seconds;
  return work;
}

// `lost` is what a watch has taken of the seconds.
Reading Estimator::read_burst(float seconds, float lost) {
  const Reading away = burst_.has_been_away ? outings_[burst_.rank].reading : Reading();
  const std::int64_t stopped = burst_.stopped > 0 ? burst_.stopped : os::Stopwatch::ticks();
  const double elapsed = burst_.began > 0 ? instruments_.seconds_of(stopped - burst_.began) : 0;
  const float net = std::max(seconds - lost, seconds / 20 + 1e-9F);
  const float here = net - away.seconds;
  float after = burst_.has_been_away ? away.crowding_after : instruments_.last_crowding();
  if (here >= shortest_probed && burst_.stopped == 0)
    after = instruments_.crowding(experience_.crowding);
  const float before = burst_.has_been_away ? away.crowding_before : burst_.crowding;
  return {
      .seconds = net,
      .crowding_before = burst_.began > 0 ? before : after,
      .crowding_after = after,
      .worst_crowding = experience_.crowding.worst_lately(),
      .is_cold = shares_caches_ && !burst_.is_warm,
      .warming = static_cast<float>(warming_cost()),
      .has_company = burst_.has_been_away ? away.has_company : burst_.has_company,
      .is_isolated = burst_.is_isolated,
      .was_preempted = away.was_preempted || elapsed > seconds - away.seconds + shortest_preemption,
      .huge_faults =
          away.huge_faults + (here >= shortest_with_fault ? instruments_.new_huge_faults() : 0),
      .is_of_root = first_rank_ + burst_.rank == 0,
      .watching = lost,
      .switching = experience_.empty_burst};
}

kernel::Work Estimator::estimate(BurstTimes& times, float seconds) {
  const bool was_watched = std::exchange(burst_.is_watched, false);
  const std::int64_t ending = os::Stopwatch::ticks();
  const os::WatchedTraffic traffic = was_watched ? os::end_watch() : os::WatchedTraffic();
  if (was_watched) burst_.began += os::Stopwatch::ticks() - ending;
  const auto lost = static_cast<float>(instruments_.seconds_of(traffic.lost_ticks));
  Reading reading = read_burst(seconds, lost);
  reading.was_watched = was_watched;
  const float net = reading.seconds;
  const float estimated = times.estimate(reading, own_times(times), experience_.common);

  if (was_watched) {
    pay(burst_.origin->watching, lost);
    const double seen =
        traffic.ticks > 0 ? std::min(instruments_.seconds_of(traffic.ticks) / net, 1.0) : 1;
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
