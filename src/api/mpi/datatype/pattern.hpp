#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernel/packing.hpp"

namespace tutti::mpi {

// Where bytes lie in memory, whatever they mean: `count` items, `stride` apart, from `offset` on.
// An item is `bytes` in one run or, if there are `parts`, those one after the other.
struct Pattern {
  std::int64_t offset = 0;
  std::int64_t bytes = 0;
  std::int64_t count = 1;
  std::int64_t stride = 0;
  const Pattern* parts = nullptr;
  std::size_t part_count = 0;
  const std::int64_t* places = nullptr;  // of runs that no stride describes

  constexpr bool is_strided_runs() const { return parts == nullptr && places == nullptr; }
  constexpr bool is_one_run() const { return is_strided_runs() && count == 1; }
  constexpr std::int64_t total_bytes() const { return count * bytes; }
};

// The simplest pattern for `count` copies of `item`. It may point at `item`.
constexpr Pattern repeated(const Pattern& item, std::int64_t count, std::int64_t stride) {
  if (item.is_one_run() && stride == item.bytes) return {item.offset, item.bytes * count};
  if (count == 0 || item.bytes == 0) return {};
  if (count == 1) return item;

  Pattern result = item;
  if (item.count == 1) {
    result.count = count;
    result.stride = stride;
    return result;
  }
  std::int64_t reach = 0;
  if (!item.places && !__builtin_mul_overflow(item.count, item.stride, &reach) && reach == stride) {
    result.count *= count;
    return result;
  }
  return {0, item.total_bytes(), count, stride, &item, 1};
}

// Adds `next` to a list of parts, as more of the last part if it can be.
void append(std::vector<Pattern>& parts, const Pattern& next);

// If the parts are short runs, gives `places` and `bytes` for the same data as runs of one length,
// which are faster to copy. Otherwise there are no places.
struct EqualRuns {
  std::vector<std::int64_t> places;
  std::int64_t bytes = 0;
};
EqualRuns as_equal_runs(const std::vector<Pattern>& parts);

// How many runs the bytes really form, in their order, however the pattern cuts them up.
std::int64_t count_runs(const Pattern& pattern);

// The work on the first `bytes` of the pattern, which is none if that is one run.
kernel::Packing packing_of(const Pattern& pattern, std::int64_t bytes);

// Copy the first `bytes` of the pattern at `buffer`, which is null for absolute addresses.
void gather(const Pattern& pattern, const void* buffer, std::byte* to, std::int64_t bytes);
void scatter(const Pattern& pattern, void* buffer, const std::byte* from, std::int64_t bytes);

// Pointer arithmetic that is defined for MPI_BOTTOM and between objects too.
inline std::byte* displaced(const void* buffer, std::int64_t offset) {
  return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(buffer) + offset);
}

}  // namespace tutti::mpi
