#pragma once

#include <cstdint>
#include <limits>

namespace tutti::sim {

// Picoseconds: an instant since the start of the run, or a length of time.
using Time = std::int64_t;

inline constexpr Time nanosecond = 1'000;
inline constexpr Time microsecond = 1'000 * nanosecond;
inline constexpr Time second = 1'000'000 * microsecond;

// The date of an event that does not come.
inline constexpr Time never = std::numeric_limits<Time>::max();

// No run goes past this instant, 50 days in. The sum of two such times still fits.
inline constexpr Time horizon = second * 3600 * 24 * 50;

// Anything beyond the horizon, infinity included, becomes the first instant past it.
constexpr Time from_seconds(double seconds) {
  const double picoseconds = seconds * second + 0.5;
  return picoseconds < static_cast<double>(horizon) ? static_cast<Time>(picoseconds) : horizon + 1;
}

constexpr double to_seconds(Time time) {
  return static_cast<double>(time) / second;
}

}  // namespace tutti::sim
