#include "api/abi/extensions/segments.hpp"

#include <functional>

namespace tutti::abi {
namespace {

// Takes an offset and a length, and gives whether to go on.
using SegmentVisitor = std::function<bool(std::int64_t, std::int64_t)>;

bool visit_runs(const mpi::Pattern& pattern, std::int64_t base, const SegmentVisitor& visit) {
  for (std::int64_t i = 0; i < pattern.count && pattern.bytes > 0; ++i) {
    const std::int64_t item =
        base + pattern.offset + (pattern.places ? pattern.places[i] : i * pattern.stride);
    if (!pattern.parts && !visit(item, pattern.bytes)) return false;
    for (const mpi::Pattern& part : std::span(pattern.parts, pattern.part_count)) {
      if (!visit_runs(part, item, visit)) return false;
    }
  }
  return true;
}

// Runs that touch are one segment.
void visit_segments(const mpi::Datatype& type, const SegmentVisitor& visit) {
  std::int64_t start = 0;
  std::int64_t length = 0;
  const auto join = [&](std::int64_t offset, std::int64_t bytes) {
    if (offset != start + length) {
      if (length > 0 && !visit(start, length)) return false;
      start = offset;
      length = 0;
    }
    length += bytes;
    return true;
  };
  if (visit_runs(type.pattern(), 0, join) && length > 0) visit(start, length);
}

}  // namespace

SegmentCount count_segments(const mpi::Datatype& type, std::int64_t most_bytes) {
  SegmentCount count;
  visit_segments(type, [&](std::int64_t /*offset*/, std::int64_t bytes) {
    if (most_bytes != -1 && count.bytes + bytes > most_bytes) return false;
    count = {count.segments + 1, count.bytes + bytes};
    return true;
  });
  return count;
}

std::int64_t list_segments(const mpi::Datatype& type, std::int64_t first,
                           std::span<MPIX_Iov> room) {
  std::int64_t written = 0;
  visit_segments(type, [&](std::int64_t offset, std::int64_t bytes) {
    if (written == std::ssize(room)) return false;
    if (first-- <= 0) room[written++] = {mpi::displaced(nullptr, offset), bytes};
    return true;
  });
  return written;
}

}  // namespace tutti::abi
