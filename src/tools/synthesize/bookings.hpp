#pragma once

#include <algorithm>
#include <cmath>

#include "tools/synthesize/overlay.hpp"

namespace tutti::tools::synthesis {

// Time is cut into equal rounds. This says which resources still have room in the current one.
class Bookings {
 public:
  // If `spills`, a chunk may start in what is left of a round, and end in the next.
  Bookings(const Overlay& overlay, double chunk_bytes, double round_seconds, bool spills)
      : rounds_per_pace_(chunk_bytes / round_seconds),
        round_seconds_(round_seconds),
        spills_(spills),
        busy_until_(overlay.resources()) {}

  bool has_room(const Edge& edge, int round) const {
    return std::ranges::all_of(edge.loads, [&](Load load) {
      const double busy = busy_until_[load.resource] - round;
      if (spills_) return busy < 1 - 1e-6;
      return busy <= slack || busy + length_of(load) <= 1 + slack;
    });
  }

  // Gives the round in which the chunk arrives.
  int book(const Edge& edge, int round) {
    // A long message is announced and answered before it leaves.
    constexpr double trips = 3;
    double end = round;
    for (const Load load : edge.loads) {
      double& busy = busy_until_[load.resource];
      const bool is_left_over =
          !spills_ && busy <= round + slack && last_rounds_[load.resource] < round;
      if (busy < round || is_left_over) busy = round;
      last_rounds_[load.resource] = round;
      busy += length_of(load);
      end = std::max(end, busy);
    }
    end += std::floor(trips * edge.latency / round_seconds_);
    return std::max(round, static_cast<int>(std::ceil(end - slack)) - 1);
  }

 private:
  // Acknowledgements and headers must not push a chunk out of its round.
  static constexpr double slack = 0.06;

  double length_of(Load load) const { return rounds_per_pace_ * load.seconds_per_byte; }

  double rounds_per_pace_;
  double round_seconds_;
  bool spills_;
  std::vector<double> busy_until_;  // in rounds
  std::vector<int> last_rounds_ = std::vector<int>(busy_until_.size());
};

}  // namespace tutti::tools::synthesis
