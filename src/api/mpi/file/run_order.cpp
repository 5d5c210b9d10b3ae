#include "api/mpi/file/run_order.hpp"

#include <algorithm>
#include <span>

namespace tutti::mpi {
namespace {

// Runs that follow each other. Those that touch count as one.
struct Stretch {
  std::int64_t start = 0;
  std::int64_t last_start = 0;
  std::int64_t end = 0;
  RunOrder order = RunOrder::ascending;

  Stretch moved(std::int64_t by) const { return {start + by, last_start + by, end + by, order}; }

  Stretch then(const Stretch& next) const {
    const bool continues = next.start == end && next.last_start == next.start;
    RunOrder joint = next.start < end ? RunOrder::overlapping : RunOrder::ascending;
    if (next.start < last_start) joint = RunOrder::descending;
    return {start, continues ? last_start : next.last_start, next.end,
            std::max({order, joint, next.order})};
  }
};

Stretch stretch_of(const Pattern& pattern) {
  Stretch item{.end = pattern.bytes};
  for (const Pattern& part : std::span(pattern.parts, pattern.part_count))
    item = &part == pattern.parts ? stretch_of(part) : item.then(stretch_of(part));

  Stretch all = item.moved(pattern.places ? pattern.places[0] : 0);
  if (pattern.places) {
    for (const std::int64_t place : std::span(pattern.places, pattern.count).subspan(1))
      all = all.then(item.moved(place));
  } else if (pattern.count > 1) {
    // Each item meets the next as the first meets the second.
    const Stretch last = item.moved((pattern.count - 1) * pattern.stride);
    all = {item.start, last.last_start, last.end, item.then(item.moved(pattern.stride)).order};
  }
  return all.moved(pattern.offset);
}

}  // namespace

RunOrder order_of_runs(const Pattern& pattern) {
  return stretch_of(pattern).order;
}

}  // namespace tutti::mpi
