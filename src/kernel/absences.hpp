#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "kernel/agenda.hpp"

namespace tutti::kernel {

// The ranks that are outside MPI, in models where nothing then moves their messages on.
//
// A library reads its connections only in calls that wait or poll. So what has arrived since a rank
// left is still unread while it comes back and posts requests.
class Absences {
 public:
  explicit Absences(Rank ranks)
      : away_(ranks), has_threads_(ranks), read_until_(ranks, sim::never) {}

  bool is_away(Rank rank) const { return rank < std::ssize(away_) && away_[rank]; }
  void leave(Rank rank, sim::Time now) {
    away_[rank] = true;
    if (!has_threads_[rank]) read_until_[rank] = std::min(read_until_[rank], now);
  }

  bool is_reading(Rank rank) const { return has_read(rank, sim::never); }
  bool has_read(Rank rank, sim::Time arrival) const {
    return rank >= std::ssize(read_until_) || arrival <= read_until_[rank];
  }
  void read(Rank rank, sim::Time now) {
    read_until_[rank] = away_[rank] && !has_threads_[rank] ? now : sim::never;
  }

  // Another of its threads waits or polls, and may go on reading whatever the first one does.
  void note_thread(Rank rank) { has_threads_[rank] = true; }

  // Keeps a progress task's turn until its rank is back.
  void put_off(Turn turn) { put_off_.emplace(turn.rank, turn.token); }

  void come_back(Rank rank, Agenda& agenda) {
    away_[rank] = false;
    const auto [first, end] = put_off_.equal_range(rank);
    for (auto task = first; task != end; ++task)
      agenda.make_ready({rank, task->second});
    put_off_.erase(first, end);
  }

 private:
  std::vector<bool> away_;
  std::vector<bool> has_threads_;
  std::vector<sim::Time> read_until_;
  std::multimap<Rank, Token> put_off_;
};

}  // namespace tutti::kernel
