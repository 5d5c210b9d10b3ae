#include "api/mpi/datatype/pattern.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>

namespace tutti::mpi {
namespace {

// Two copies of `half` bytes, which may overlap, cover any size up to twice that.
template <std::int64_t half>
void copy_both_ends(std::byte* to, const std::byte* from, std::int64_t bytes) {
  std::memcpy(to, from, half);
  std::memcpy(to + bytes - half, from + bytes - half, half);
}

[[gnu::always_inline]] inline void copy_run(std::byte* to, const std::byte* from,
                                            std::int64_t bytes) {
  if (__builtin_constant_p(bytes) || bytes > 32) {
    std::memcpy(to, from, bytes);
  } else if (bytes >= 16) {
    copy_both_ends<16>(to, from, bytes);
  } else if (bytes >= 8) {
    copy_both_ends<8>(to, from, bytes);
  } else if (bytes >= 4) {
    copy_both_ends<4>(to, from, bytes);
  } else if (bytes >= 2) {
    copy_both_ends<2>(to, from, bytes);
  } else if (bytes == 1) {
    *to = *from;
  }
}

// The two directions of a walk over a pattern. Each copy moves past the packed bytes that it used.
struct Gathering {
  std::byte* packed;

  [[gnu::always_inline]] void copy(const std::byte* at, std::int64_t bytes) {
    copy_run(packed, at, bytes);
    packed += bytes;
  }
};

struct Scattering {
  const std::byte* packed;

  [[gnu::always_inline]] void copy(std::byte* at, std::int64_t bytes) {
    copy_run(at, packed, bytes);
    packed += bytes;
  }
};

// Run i starts at place(i). With a `fixed` size, each copy compiles to a single move.
template <std::int64_t fixed, typename Direction, typename Place>
Direction copy_runs(std::int64_t count, std::int64_t bytes, Place place, Direction direction) {
#pragma GCC unroll 4
  for (std::int64_t i = 0; i < count; ++i)
    direction.copy(place(i), fixed > 0 ? fixed : bytes);
  return direction;
}

template <typename Direction, typename Place>
Direction walk_runs(std::int64_t count, std::int64_t bytes, Place place, Direction direction) {
  if (bytes == 1) return copy_runs<1>(count, bytes, place, direction);
  if (bytes == 4) return copy_runs<4>(count, bytes, place, direction);
  if (bytes == 8) return copy_runs<8>(count, bytes, place, direction);
  if (bytes == 16) return copy_runs<16>(count, bytes, place, direction);
  return copy_runs<0>(count, bytes, place, direction);
}

// Copies the first `count` items. The direction goes by value so that it stays in a register.
template <typename Direction>
Direction walk_items(const Pattern& pattern, std::int64_t count, const void* base,
                     Direction direction) {
  std::byte* const first = displaced(base, pattern.offset);
  if (const std::int64_t* const places = pattern.places) {
    const auto listed = [=](std::int64_t i) { return displaced(first, places[i]); };
    return walk_runs(count, pattern.bytes, listed, direction);
  }
  const auto strided = [first, stride = pattern.stride](std::int64_t i) {
    return displaced(first, i * stride);
  };
  if (!pattern.parts) return walk_runs(count, pattern.bytes, strided, direction);

  const std::span parts(pattern.parts, pattern.part_count);
  for (std::int64_t i = 0; i < count; ++i) {
    const std::byte* const item = strided(i);
    for (const Pattern& part : parts) {
      if (part.is_one_run())
        direction.copy(displaced(item, part.offset), part.bytes);
      else
        direction = walk_items(part, part.count, item, direction);
    }
  }
  return direction;
}

template <typename Direction>
Direction walk_bytes(const Pattern& pattern, std::int64_t bytes, const void* base,
                     Direction direction) {
  if (bytes == 0) return direction;
  const std::int64_t whole_items = bytes / pattern.bytes;
  direction = walk_items(pattern, whole_items, base, direction);

  std::int64_t rest = bytes % pattern.bytes;
  if (rest == 0) return direction;
  const std::int64_t place =
      pattern.places ? pattern.places[whole_items] : whole_items * pattern.stride;
  std::byte* const item = displaced(base, pattern.offset + place);
  if (!pattern.parts) {
    direction.copy(item, rest);
    return direction;
  }
  for (const Pattern* part = pattern.parts; rest > 0; ++part) {
    const std::int64_t share = std::min(rest, part->total_bytes());
    direction = walk_bytes(*part, share, item, direction);
    rest -= share;
  }
  return direction;
}

// Makes `next` more runs of `last`, if it continues them.
bool continue_runs(Pattern& last, const Pattern& next) {
  if (!last.is_strided_runs() || !next.is_strided_runs()) return false;
  if (last.count == 1 && next.count == 1 && last.offset + last.bytes == next.offset) {
    last.bytes += next.bytes;
    return true;
  }
  const std::int64_t step = next.offset - (last.offset + (last.count - 1) * last.stride);
  if (last.bytes != next.bytes) return false;
  if ((last.count > 1 && last.stride != step) || (next.count > 1 && next.stride != step))
    return false;
  last.count += next.count;
  last.stride = step;
  return true;
}

// Runs from the start of the first to the end of the last.
struct RunTally {
  std::int64_t runs = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;

  void add(const RunTally& next) {
    if (next.runs == 0) return;
    if (runs == 0) start = next.start;
    runs += next.runs - (runs > 0 && end == next.start ? 1 : 0);
    end = next.end;
  }
};

RunTally tally_runs(const Pattern& pattern) {
  if (pattern.total_bytes() == 0) return {};
  RunTally all;
  if (pattern.places) {
    for (const std::int64_t place : std::span(pattern.places, pattern.count))
      all.add({1, place, place + pattern.bytes});
  } else {
    if (!pattern.parts) all = {1, 0, pattern.bytes};
    for (const Pattern& part : std::span(pattern.parts, pattern.part_count))
      all.add(tally_runs(part));
    const bool items_touch = all.end - all.start == pattern.stride;
    all.runs = all.runs * pattern.count - (items_touch ? pattern.count - 1 : 0);
    all.end += (pattern.count - 1) * pattern.stride;
  }
  return {all.runs, pattern.offset + all.start, pattern.offset + all.end};
}

}  // namespace

std::int64_t count_runs(const Pattern& pattern) {
  return tally_runs(pattern).runs;
}

kernel::Packing packing_of(const Pattern& pattern, std::int64_t bytes) {
  const std::int64_t runs = count_runs(pattern);
  if (runs <= 1 || bytes == 0) return {};
  const double share = static_cast<double>(bytes) / static_cast<double>(pattern.total_bytes());
  return {static_cast<std::uint64_t>(bytes),
          static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(runs)))};
}

void append(std::vector<Pattern>& parts, const Pattern& next) {
  if (next.bytes == 0) return;
  if (parts.empty() || !continue_runs(parts.back(), next)) parts.push_back(next);
}

EqualRuns as_equal_runs(const std::vector<Pattern>& parts) {
  constexpr std::int64_t most_runs_for_a_part = 4;
  EqualRuns runs;
  std::int64_t total = 0;
  for (const Pattern& part : parts) {
    if (!part.is_strided_runs()) return {};
    runs.bytes = std::gcd(runs.bytes, part.bytes);
    total += part.total_bytes();
  }
  if (total == 0 || total / runs.bytes > most_runs_for_a_part * std::ssize(parts)) return {};

  runs.places.reserve(total / runs.bytes);
  for (const Pattern& part : parts) {
    for (std::int64_t i = 0; i < part.count; ++i) {
      for (std::int64_t within = 0; within < part.bytes; within += runs.bytes)
        runs.places.push_back(part.offset + i * part.stride + within);
    }
  }
  return runs;
}

void gather(const Pattern& pattern, const void* buffer, std::byte* to, std::int64_t bytes) {
  walk_bytes(pattern, bytes, buffer, Gathering{to});
}

void scatter(const Pattern& pattern, void* buffer, const std::byte* from, std::int64_t bytes) {
  walk_bytes(pattern, bytes, buffer, Scattering{from});
}

}  // namespace tutti::mpi
