#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "api/mpi/datatype/datatype.hpp"

namespace tutti::mpi {

// The bytes of a memory or a file from `begin` up to, but without, `end`.
struct Interval {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end - begin; }
};

// Exactly the bytes that an operation touches, so that interleaved buffers are told apart.
class Footprint {
 public:
  static constexpr std::int64_t all = std::numeric_limits<std::int64_t>::max();

  Footprint() = default;

  // In any order.
  explicit Footprint(std::vector<Interval> intervals);

  // The pattern's first bytes.
  Footprint(std::uint64_t base, const Pattern& pattern, std::int64_t bytes = all);
  Footprint(const void* buffer, std::int64_t count, const Datatype& type);

  // In order, and apart from each other.
  std::span<const Interval> intervals() const { return intervals_; }
  bool empty() const { return intervals_.empty(); }

  // Whether some byte was given twice.
  bool repeats() const { return repeats_; }
  bool overlaps(const Footprint& other) const;

 private:
  void merge();

  std::vector<Interval> intervals_;
  bool repeats_ = false;
};

// Lists the pattern's first bytes.
void append_intervals(std::vector<Interval>& intervals, std::uint64_t base, const Pattern& pattern,
                      std::int64_t bytes = Footprint::all);

}  // namespace tutti::mpi
