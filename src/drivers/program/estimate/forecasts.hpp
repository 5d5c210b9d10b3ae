#pragma once

#include <cstdint>
#include <vector>

#include "drivers/program/estimate/experience.hpp"

namespace tutti::drivers {

// A rank that sets out has its alarm after one step. Its traffic and its share of a core begin only
// then, so that must be early.
inline constexpr int steps_in_a_forecast = 32;

// Says how long a burst will be before it runs, from those that have begun at the same point of the
// program: the rank's own if it has been there, and otherwise those of the other ranks.
class Forecasts {
 public:
  // For so many ranks from the `first`, which are numbered from 0 below.
  Forecasts(Experience& experience, int first, int ranks, float shortest_long)
      : table_(experience.forecasts), first_(first), shortest_long_(shortest_long), ranks_(ranks) {}

  // Whether a burst that reads so long is worth handing to a worker.
  bool is_long(float seconds) const { return seconds >= shortest_long_; }

  // For each burst of a rank, in turn. `site` tells apart where they begin. Only long ones have a
  // forecast.
  Forecast begin(int rank, std::uint64_t site, Experience::Origin& origin);
  void end(int rank, bool is_long, Forecast found, Experience::Origin& origin);

 private:
  // One site may lead to a long burst only at the end of a loop, or in one phase of a time step.
  struct Rank {
    std::uint64_t site = 0;
    std::uint64_t last_long = 0;  // its site
    std::uint64_t since_long = 0;
  };

  // From the most telling to the least.
  std::array<std::uint64_t, 3> keys_of(int rank) const;

  decltype(Experience::forecasts)& table_;
  int first_;
  float shortest_long_;
  std::vector<Rank> ranks_;
};

}  // namespace tutti::drivers
