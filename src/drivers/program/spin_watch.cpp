#include "drivers/program/spin_watch.hpp"

#include <algorithm>

#include "os/measuring/step_counter.hpp"

namespace tutti::drivers {
namespace {

using kernel::Loop;

// A trial holds the clock still for so many queries. The first few let the program store the held
// reading wherever it keeps the time.
constexpr std::uint64_t held_queries = 8;
constexpr std::uint64_t settling_queries = 3;
constexpr sim::Time longest_hold = 2 * sim::microsecond;

// Trials start at fixed lengths of a streak, and hold the clock whatever they find. So real time
// has no part in what a short loop reads.
constexpr std::uint64_t latest_trial(std::uint64_t length) {
  std::uint64_t start = QueryStreak::first_trial;
  while (4 * start <= length)
    start *= 4;
  return start;
}

constexpr std::uint64_t longest_period = 1024;

// A spin is proved again and again, once it is long enough to be skipped.
constexpr std::uint64_t periods_between_trials = 64;
constexpr std::uint64_t shortest_skipped = 1024;

// A streak holds work once about a quarter of its gaps are long.
constexpr int long_gap_score = 3;
constexpr int working_score = 12;

// An audit counts the instructions of so many gaps just before a trial, and allows each so many.
constexpr std::uint64_t audited_gaps = 8;
constexpr int most_idle_steps = 2000;

}  // namespace

void QueryStreak::note_gap(std::int64_t cycles, std::int64_t longest) {
  const bool is_long = cycles >> 3 * passed_audits_ > longest;
  long_gaps_ = std::clamp(long_gaps_ + (is_long ? long_gap_score : -1), 0, 2 * working_score);
}

bool QueryStreak::wants_audit() const {
  return long_gaps_ >= working_score && length_ >= shortest_skipped &&
         length_ + audited_gaps == trial_from_ + idle_gaps_;
}

// If the program does next to nothing, its gaps are long only because this machine is slow.
void QueryStreak::note_audit(bool is_idle) {
  idle_gaps_ = is_idle ? idle_gaps_ + 1 : 0;
  if (idle_gaps_ < audited_gaps) return;
  idle_gaps_ = long_gaps_ = 0;
  ++passed_audits_;
}

Loop QueryStreak::next(kernel::Address last_call, std::size_t bytes_for_a_query) {
  if (++length_ < first_trial) return Loop::working;
  if (long_gaps_ >= working_score) {
    if (trial_ || length_ >= trial_from_) give_up();
    return Loop::working;
  }
  if (trial_ && trial_->period > 0) return follow_spin();
  if (length_ < trial_from_ + settling_queries) return Loop::idle;
  return try_to_prove(last_call, bytes_for_a_query * length_);
}

Loop QueryStreak::try_to_prove(kernel::Address last_call, std::size_t most_bytes) {
  const bool is_first = known_period_ == 0;
  const auto look = [&] { return os::state_of_caller(is_first, most_bytes); };
  if (!trial_) {
    // An interpreter or a library keeps the state of its loops where a digest does not reach.
    std::optional<os::ProgramState> state;
    if (!is_first || os::is_in_executable(last_call)) state = look();
    if (!state) return give_up();
    trial_ = std::make_unique<Trial>(Trial{std::move(*state), length_});
    return Loop::idle;
  }

  const std::uint64_t period = length_ - trial_->at;
  if (period >= known_period_ && trial_->state.path.is_current()) {
    if (const auto state = look(); state && state->digest == trial_->state.digest) {
      trial_->period = period;
      trial_->at = length_;
      return Loop::spinning;
    }
  }
  const std::uint64_t longest = is_first ? std::min(length_ / 8, longest_period) : known_period_;
  return period < longest ? Loop::idle : give_up();
}

Loop QueryStreak::give_up() {
  trial_.reset();
  trial_from_ = 4 * latest_trial(length_);
  return std::exchange(known_period_, 0) == 0 ? Loop::idle : Loop::working;
}

// A spin may end and another loop begin, with no other call between them.
Loop QueryStreak::follow_spin() {
  const std::uint64_t since_proof = length_ - trial_->at;
  if (since_proof % trial_->period != 0) return Loop::idle;
  if (!trial_->state.path.is_current()) {
    restart();
    return Loop::working;
  }
  if (since_proof >= periods_between_trials * trial_->period && length_ >= shortest_skipped) {
    known_period_ = static_cast<std::uint16_t>(trial_->period);
    trial_from_ = length_ + 1;
    trial_.reset();
  }
  return Loop::spinning;
}

sim::Time QueryStreak::reading(sim::Time now) {
  const bool is_proving_again = known_period_ > 0 && !(trial_ && trial_->period > 0);
  const std::uint64_t start = is_proving_again ? trial_from_ : latest_trial(length_);
  const bool is_held = length_ >= start && length_ < start + held_queries;
  if (!is_held || now - last_reading_ > longest_hold) last_reading_ = now;
  return last_reading_;
}

bool SpinWatch::begin_audit() {
  return has_slow_switches_ && queried_->wants_audit() && os::begin_counting_steps(most_idle_steps);
}

void SpinWatch::end_audit() {
  queried_->note_audit(os::end_counting_steps());
}

Loop SpinWatch::query_begins(int rank, kernel::Address last_call) {
  if (rank >= std::ssize(streaks_)) streaks_.resize(std::max(ranks_, rank + 1));
  QueryStreak& streak = streaks_[rank];
  // The program has not run since an earlier query of the same call.
  if (std::exchange(queried_, nullptr) == &streak) return Loop::idle;
  if (std::exchange(called_, nullptr) != &streak) streak.restart();
  return streak.next(last_call, bytes_for_a_query_);
}

}  // namespace tutti::drivers
