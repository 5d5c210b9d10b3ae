#pragma once

#include <algorithm>
#include <cmath>

#include "coll/stored/stored_schedule.hpp"

namespace tutti::coll::stored {

// Starts a comment that holds a line of Tutti's own format.
inline constexpr std::string_view goal_remark = "//:";

// The size of a message. LogGOPSim charges for one byte less, so none is empty. Without a size of
// its own, a schedule's chunk is one byte.
inline Count goal_bytes(const StoredSchedule& schedule, Count chunks) {
  const double each = schedule.bytes > 0 ? 1.0 * schedule.bytes / schedule.chunks : 1;
  return std::llround(std::clamp(each * chunks, 1.0, 1.0 * most_bytes));
}

}  // namespace tutti::coll::stored
