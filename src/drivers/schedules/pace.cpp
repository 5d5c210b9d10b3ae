#include "drivers/schedules/pace.hpp"

#include <algorithm>
#include <cmath>

namespace tutti::drivers {

bool Pace::note(int round, sim::Time time) {
  if (round > ended_by_any()) rounds_.emplace_back();
  Round& ends = rounds_[round - 1];
  ends.first = std::min(ends.first, time);
  ends.last = std::max(ends.last, time);
  ends.mean += static_cast<double>(time) / peers_;
  if (++ends.peers < peers_) return false;
  ended_by_all_ = round;
  return true;
}

double Pace::widest_spread(int from, int to) const {
  sim::Time widest = 0;
  for (int number = from + 1; number <= to; ++number)
    widest = std::max(widest, round(number).last - round(number).first);
  return static_cast<double>(widest);
}

// At least the first half of the rounds so far is left for the loop to settle. The two stretches
// after that must agree.
std::optional<double> Pace::steady(int more, double tolerance) const {
  constexpr int shortest_stretch = 4;
  const int end = ended_by_all_;
  const int length = stretch();
  if (length < std::max(shortest_stretch, settling_ / 8)) return std::nullopt;
  const int middle = end - length;
  const int start = middle - length;
  const double early = (round(middle).mean - round(start).mean) / length;
  const double late = (round(end).mean - round(middle).mean) / length;
  const double allowed = tolerance * (round(end).mean + late * more);
  if (std::abs(late - early) * more > allowed) return std::nullopt;

  // One slow link holds up its neighbours first, and the mean only much later.
  const double widening = widest_spread(middle, end) - widest_spread(0, middle);
  if (widening / length * more > allowed) return std::nullopt;

  // Peers that came late are catching up, but can gain no more than they lack.
  const auto lag = [this](int number) {
    return static_cast<double>(round(number).last) - round(number).mean;
  };
  const double gain = (lag(start) - lag(end)) / (2 * length) * more;
  if (std::min(gain, lag(end)) > allowed) return std::nullopt;
  return late;
}

}  // namespace tutti::drivers
