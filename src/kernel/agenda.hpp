#pragma once

#include <cstddef>
#include <vector>

#include "base/event_queue.hpp"
#include "base/time.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::kernel {

// The token that lets a rank's program go on. Any other is for one of its progress tasks.
inline constexpr Token program_token = 0;

struct Turn {
  Rank rank = 0;
  Token token = program_token;
};

// The simulated clock, and who runs next: first those that are ready now, in the order in which
// they became so, then the sleepers.
class Agenda {
 public:
  sim::Time now() const { return now_; }

  void make_ready(Turn turn) { ready_.push_back(turn); }
  bool has_ready() const { return taken_ < ready_.size(); }

  Turn take_ready() {
    const Turn turn = ready_[taken_++];
    if (taken_ == ready_.size()) {
      ready_.clear();
      taken_ = 0;
    }
    return turn;
  }

  // The ready turn that comes after `skipped` others, or null.
  const Turn* upcoming(std::size_t skipped) const {
    return taken_ + skipped < ready_.size() ? &ready_[taken_ + skipped] : nullptr;
  }

  void wake_after(Rank rank, sim::Time duration) {
    alarms_.push(now_ + (duration > sim::horizon ? sim::horizon + 1 : duration), rank);
    ++sleepers_;
  }

  Rank sleepers() const { return sleepers_; }
  std::size_t turns_to_come() const { return sleepers_ + ready_.size() - taken_; }
  sim::Time next_alarm() const { return alarms_.next_time(); }

  // `time` is no later than the next alarm.
  void move_to(sim::Time time) {
    now_ = time;
    for (; sleepers_ > 0 && alarms_.next_time() == time; --sleepers_)
      make_ready({alarms_.pop()});
  }

 private:
  sim::Time now_ = 0;
  std::vector<Turn> ready_;
  std::size_t taken_ = 0;
  sim::EventQueue<Rank> alarms_;
  Rank sleepers_ = 0;
};

}  // namespace tutti::kernel
