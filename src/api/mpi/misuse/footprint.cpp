#include "api/mpi/misuse/footprint.hpp"

#include <algorithm>
#include <utility>

namespace tutti::mpi {

void append_intervals(std::vector<Interval>& intervals, std::uint64_t base, const Pattern& pattern,
                      std::int64_t bytes) {
  if (pattern.bytes == 0) return;
  for (std::int64_t item = 0; item < pattern.count && bytes > 0; ++item) {
    const std::uint64_t start =
        base + pattern.offset + (pattern.places ? pattern.places[item] : item * pattern.stride);
    if (!pattern.parts) {
      intervals.push_back({start, start + std::min(bytes, pattern.bytes)});
      bytes -= pattern.bytes;
    }
    for (const Pattern& part : std::span(pattern.parts, pattern.part_count)) {
      append_intervals(intervals, start, part, bytes);
      bytes -= part.total_bytes();
    }
  }
}

Footprint::Footprint(std::vector<Interval> intervals) : intervals_(std::move(intervals)) {
  merge();
}

Footprint::Footprint(std::uint64_t base, const Pattern& pattern, std::int64_t bytes) {
  append_intervals(intervals_, base, pattern, bytes);
  merge();
}

Footprint::Footprint(const void* buffer, std::int64_t count, const Datatype& type)
    : Footprint(reinterpret_cast<std::uint64_t>(buffer), type.pattern(count)) {}

void Footprint::merge() {
  if (!std::ranges::is_sorted(intervals_, {}, &Interval::begin))
    std::ranges::sort(intervals_, {}, &Interval::begin);
  std::size_t kept = 0;
  for (const Interval next : intervals_) {
    if (next.size() == 0) continue;
    if (kept == 0 || next.begin > intervals_[kept - 1].end) {
      intervals_[kept++] = next;
      continue;
    }
    Interval& last = intervals_[kept - 1];
    if (next.begin < last.end) repeats_ = true;
    last.end = std::max(last.end, next.end);
  }
  intervals_.resize(kept);
}

bool Footprint::overlaps(const Footprint& other) const {
  auto theirs = other.intervals_.begin();
  for (const Interval& ours : intervals_) {
    while (theirs != other.intervals_.end() && theirs->end <= ours.begin)
      ++theirs;
    if (theirs != other.intervals_.end() && theirs->begin < ours.end) return true;
  }
  return false;
}

}  // namespace tutti::mpi
