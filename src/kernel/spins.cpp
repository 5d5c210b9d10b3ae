#include "kernel/spins.hpp"

#include <algorithm>

namespace tutti::kernel {
namespace {

// What a rank has spun, over the longest nap. Nothing ends a nap at a deadline, so those are short.
constexpr sim::Time naps_in_a_wait = 64;
constexpr sim::Time naps_in_a_timed_wait = 512;

// The patience with one rank, as a part of that with all.
constexpr std::uint64_t least_patience = 1024;

}  // namespace

void Spins::begin(const Query& query, std::size_t busy) {
  if (query.loop == Loop::working) {
    interrupt(query.rank);
    return agenda_.wake_after(query.waiter, query.delay + query.cost);
  }
  if (query.rank >= std::ssize(spins_)) spins_.resize(query.rank + 1);
  Spin& spin = spins_[query.rank];
  if (!spin.is_active()) {
    spin = {.since = agenda_.now()};
    ++spinners_;
  }
  spin.reads_clock |= query.reads_clock;
  spin.proved |= query.loop == Loop::spinning;
  if (!query.reads_clock && spin.polls++ == 0) spin.site = query.site;
  const bool has_deadline = spin.proved && spin.reads_clock;
  spin.idle = spin.polls > 0 && !has_deadline;

  const sim::Time naps = expects_deadline(spin) ? naps_in_a_timed_wait : naps_in_a_wait;
  const sim::Time steps = (agenda_.now() - spin.since) / naps / query.cost;
  const bool is_spin = spin.proved ? query.loop == Loop::spinning : has_outlasted_patience(spin);
  if (steps < 2 || !is_spin || !(has_deadline || is_anything_to_come(busy)))
    return agenda_.wake_after(query.waiter, query.delay + query.cost);

  const sim::Time start = agenda_.now() + query.delay;
  const sim::Time until = std::min(start + steps * query.cost, sim::horizon + 1);
  if (!spin.proved) spin.presumed += until - start;
  spin.has_napped = true;
  naps_.emplace(query.rank, Nap{query.waiter, start, query.cost, until});
  alarms_.emplace(until, query.rank);
}

void Spins::await_news(Rank rank, Rank waiter, sim::Time cost) {
  naps_.emplace(rank, Nap{waiter, agenda_.now(), cost});
}

// A loop that news has always ended reads the clock only as a watchdog.
bool Spins::expects_deadline(const Spin& spin) const {
  if (!spin.reads_clock) return false;
  const auto known = has_timed_out_.find(spin.site);
  return known == has_timed_out_.end() || known->second;
}

bool Spins::has_outlasted_patience(const Spin& spin) const {
  if (spin.polls < patience_ / least_patience) return false;
  return spin.presumed > 0 || spin.polls >= patience_ / spinners_ ||
         waiting_sites_.contains(spin.site);
}

// If all that ranks do is poll, there is nothing to skip to, and one of them must stop by itself.
bool Spins::is_anything_to_come(std::size_t busy) const {
  return static_cast<std::int64_t>(agenda_.turns_to_come() + alarms_.size() + busy) > idle_;
}

void Spins::end(Spin& spin) {
  spin = {};
  --spinners_;
}

void Spins::end_by_itself(Rank rank) {
  if (rank >= std::ssize(spins_) || !spins_[rank].is_active()) return;
  doubtful_ = std::max(doubtful_, spins_[rank].doubtful());
  if (spins_[rank].has_time_out()) has_timed_out_[spins_[rank].site] = true;
  end(spins_[rank]);
}

void Spins::note_news(Rank rank) {
  if (naps_.contains(rank)) roused_.push_back(rank);
  if (rank >= std::ssize(spins_) || !spins_[rank].is_active()) return;
  if (spins_[rank].presumed > 0) waiting_sites_.insert(spins_[rank].site);
  if (spins_[rank].has_time_out()) has_timed_out_.try_emplace(spins_[rank].site, false);
  end(spins_[rank]);
}

void Spins::end_naps_early() {
  for (const Rank rank : roused_) {
    while (const auto entry = naps_.extract(rank)) {
      const Nap& nap = entry.mapped();
      alarms_.extract({nap.end, rank});
      const sim::Time steps = (agenda_.now() - nap.start + nap.step - 1) / nap.step;
      agenda_.wake_after(nap.waiter,
                         nap.start + std::max<sim::Time>(steps, 1) * nap.step - agenda_.now());
    }
  }
  roused_.clear();
}

void Spins::advance() {
  while (next_alarm() == agenda_.now()) {
    const Rank rank = alarms_.extract(alarms_.begin()).value().second;
    auto nap = naps_.lower_bound(rank);
    while (nap->second.end != agenda_.now())
      ++nap;
    agenda_.make_ready({nap->second.waiter});
    naps_.erase(nap);
  }
}

sim::Time Spins::doubtful_time() const {
  sim::Time most = doubtful_;
  for (const Spin& spin : spins_)
    most = std::max(most, spin.doubtful());
  return most;
}

}  // namespace tutti::kernel
