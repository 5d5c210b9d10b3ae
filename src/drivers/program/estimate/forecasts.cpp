#include "drivers/program/estimate/forecasts.hpp"

#include <algorithm>

namespace tutti::drivers {

std::array<std::uint64_t, 3> Forecasts::keys_of(int rank) const {
  const Rank& own = ranks_[rank];
  const std::uint64_t point = joined(joined(own.last_long, own.since_long + 1), own.site);
  return {joined(point, first_ + rank + 1), point, own.site};
}

// The table is left alone where bursts are seldom long, since each look misses the cache.
Forecast Forecasts::begin(int rank, std::uint64_t site, Experience::Origin& origin) {
  ranks_[rank].site = site;
  if (origin.interest == 0) return {};
  --origin.interest;
  for (const std::uint64_t key : keys_of(rank)) {
    if (const Experience::Prospect* const entry = table_.find(key)) return entry->forecast;
  }
  return {};
}

// Too long a forecast does harm, and too short a one only loses a chance. So it is the shorter of
// the last two.
void Forecasts::end(int rank, bool is_long, Forecast found, Experience::Origin& origin) {
  constexpr std::uint32_t interest_of_one = 64;
  if (!is_long) found = {};
  if (is_long && origin.interest < 4 * interest_of_one * (first_ + ranks_.size()))
    origin.interest += interest_of_one;
  if (origin.interest > 0) {
    for (const std::uint64_t key : keys_of(rank)) {
      Experience::Prospect& entry = table_[key];
      const float earlier = entry.is_known ? entry.latest : found.seconds;
      entry = {true, found.seconds, {std::min(earlier, found.seconds), found.streaming}};
    }
  }
  Rank& own = ranks_[rank];
  if (is_long) own.last_long = own.site;
  own.since_long = is_long ? 0 : own.since_long + 1;
}

}  // namespace tutti::drivers
