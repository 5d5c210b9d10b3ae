#pragma once

#include <algorithm>

#include "drivers/program/estimate/latest.hpp"

namespace tutti::drivers {

// The memory traffic of the bursts from one call site, from the few that were watched. It is
// kept in passes over a rank's data, which vary less than bytes or rates. Zeroed memory is an empty
// one.
class BurstTraffic {
 public:
  // A burst that was too short to measure says nothing of a rate.
  void add(float seconds, float passes) {
    if (seconds > 0) watched_.add({seconds, passes});
  }

  // Bursts of about the same length do the same, and a watch disturbs that length. Far longer or
  // shorter ones are taken to move data at the same rate as the nearest.
  float passes(float seconds) const {
    Latest<float, kept> like;
    float nearest = 0;
    float least_factor = 0;
    for (const auto [length, passes] : watched_.all()) {
      const float factor = std::max(seconds / length, length / seconds);
      if (factor < 2) like.add(passes);
      if (least_factor > 0 && factor >= least_factor) continue;
      least_factor = factor;
      nearest = factor < 5 ? passes : passes * seconds / length;
    }
    return like.size() > 0 ? like.median() : nearest;
  }

 private:
  static constexpr std::uint32_t kept = 9;

  struct Watched {
    float seconds = 0;
    float passes = 0;
  };

  Latest<Watched, kept> watched_;
};

}  // namespace tutti::drivers
