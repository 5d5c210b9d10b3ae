#pragma once

#include <map>
#include <vector>

#include "kernel/agenda.hpp"

namespace tutti::kernel {

// The ranks that are outside MPI, in models where nothing then moves their messages on.
class Absences {
 public:
  explicit Absences(Rank ranks) : away_(ranks) {}

  bool is_away(Rank rank) const { return rank < std::ssize(away_) && away_[rank]; }
  void leave(Rank rank) { away_[rank] = true; }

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
  std::multimap<Rank, Token> put_off_;
};

}  // namespace tutti::kernel
