#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <utility>

#include "base/time.hpp"
#include "kernel/vocabulary.hpp"
#include "os/program_state.hpp"

namespace tutti::drivers {

// A rank's queries in a row: polls that fail and readings of the clock, with no other call between.
//
// They may be a spin, which waits for something, or a loop that will end by itself. Only a spin may
// be skipped, so this looks for proof: little work between the queries, and a program that comes
// back to the very same state while its clock is held still.
//
// A short gap in real time proves that there is little work. A long one may be the fault of a busy
// machine, so an audit counts its instructions.
class QueryStreak {
 public:
  static constexpr std::uint64_t first_trial = 32;

  void restart() { *this = {}; }

  bool is_timed() const { return length_ >= first_timed; }
  void note_gap(std::int64_t cycles, std::int64_t longest);

  // For the gap that comes next.
  bool wants_audit() const;
  void note_audit(bool is_idle);

  // Counts a query. `last_call` is where the program has last called MPI. A trial reads at most
  // `bytes_for_a_query` of memory for each query so far, so that it costs no more than they have.
  kernel::Loop next(kernel::Address last_call, std::size_t bytes_for_a_query);

  // What the program is to be told when the clock shows `now`.
  sim::Time reading(sim::Time now);

 private:
  static constexpr std::uint64_t first_timed = 8;

  struct Trial {
    os::ProgramState state;
    std::uint64_t at = 0;      // the length at which the program was in that state
    std::uint64_t period = 0;  // in queries; 0 until the state has come again
  };

  kernel::Loop try_to_prove(kernel::Address last_call, std::size_t most_bytes);
  kernel::Loop follow_spin();
  kernel::Loop give_up();

  std::uint64_t length_ = 0;
  std::uint64_t trial_from_ = first_trial;
  std::unique_ptr<Trial> trial_;
  sim::Time last_reading_ = 0;
  std::uint16_t known_period_ = 0;  // of a spin that is being proved again
  std::uint8_t long_gaps_ = 0;      // a score of the latest
  std::uint8_t idle_gaps_ = 0;      // so far in this audit
  std::uint8_t passed_audits_ = 0;  // each makes a long gap eight times as long
};

// Follows the streaks of ranks that take turns. A rank with no streak costs it next to nothing.
class SpinWatch {
 public:
  explicit SpinWatch(int ranks) : ranks_(ranks) {}

  // For ranks that take microseconds to switch, and then find the caches cold.
  void expect_slow_switches() {
    longest_idle_gap_ = 4000;
    has_slow_switches_ = true;
    bytes_for_a_query_ = 64 << 10;
  }

  // Around the program's own code. What `program_stops` gives goes to `call_begins`, once the rank
  // has been charged for its computation and has the turn again.
  void program_runs() {
    called_ = nullptr;
    is_auditing_ = false;
    if (queried_ == nullptr || !queried_->is_timed()) return;
    is_auditing_ = begin_audit();
    since_ = cycles();
  }
  QueryStreak* program_stops() {
    if (queried_ != nullptr && queried_->is_timed()) {
      if (is_auditing_)
        end_audit();
      else
        queried_->note_gap(cycles() - since_, longest_idle_gap_);
    }
    return std::exchange(queried_, nullptr);
  }
  void call_begins(QueryStreak* streak) { called_ = streak; }

  // For a rank that goes on computing while others take turns.
  struct Gap {
    QueryStreak* streak = nullptr;
    std::int64_t since = 0;
  };
  Gap take_gap() { return {std::exchange(queried_, nullptr), since_}; }
  void resume_gap(Gap gap) {
    called_ = nullptr;
    is_auditing_ = false;
    queried_ = gap.streak;
    since_ = gap.since;
  }

  // Whether the program's last run was audited. Its real time then means nothing.
  bool has_audited() const { return is_auditing_; }

  // Around a query, during which other ranks may run.
  kernel::Loop query_begins(int rank, kernel::Address last_call);
  void poll_ends(int rank, bool found) { queried_ = found ? nullptr : &streaks_[rank]; }
  sim::Time reading_ends(int rank, sim::Time now) {
    queried_ = &streaks_[rank];
    return queried_->reading(now);
  }

 private:
  static std::int64_t cycles() { return static_cast<std::int64_t>(__builtin_ia32_rdtsc()); }
  bool begin_audit();
  void end_audit();

  int ranks_;
  bool has_slow_switches_ = false;  // only then does a busy machine lengthen every gap
  bool is_auditing_ = false;
  std::int64_t longest_idle_gap_ = 1000;  // in processor cycles; a longer one holds work
  std::size_t bytes_for_a_query_ = 1 << 10;
  std::deque<QueryStreak> streaks_;  // by waiter; empty until the first query
  QueryStreak* queried_ = nullptr;   // the running rank's, if its last call was a query
  QueryStreak* called_ = nullptr;    // the same once its next call has begun
  std::int64_t since_ = 0;
};

}  // namespace tutti::drivers
