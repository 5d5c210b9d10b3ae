#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "base/time.hpp"

namespace tutti::drivers {

// When the peers of a loop have ended each of its rounds, and what that says of the rest.
class Pace {
 public:
  // No pace is trusted within the first rounds, of `settling`.
  Pace(int peers, int settling) : peers_(peers), settling_(settling) {}

  // Rounds count from 1. True if this was the last peer to end it.
  bool note(int round, sim::Time time);

  int ended_by_all() const { return ended_by_all_; }
  int ended_by_any() const { return static_cast<int>(rounds_.size()); }

  // When the first peer began the rounds that `steady` looks at.
  sim::Time judged_from() const { return round(ended_by_all_ - 2 * stretch()).first; }

  // The picoseconds of a round, if so many more will take that each, within a fraction of the whole
  // time.
  std::optional<double> steady(int more, double tolerance) const;

 private:
  struct Round {
    int peers = 0;
    sim::Time first = sim::never;
    sim::Time last = 0;
    double mean = 0;
  };

  const Round& round(int number) const { return rounds_[number - 1]; }
  int stretch() const { return std::min(ended_by_all_ / 2, ended_by_all_ - settling_) / 2; }
  double widest_spread(int from, int to) const;

  int peers_;
  int settling_;
  int ended_by_all_ = 0;
  std::vector<Round> rounds_;
};

}  // namespace tutti::drivers
