#pragma once

#include <cstdint>

#include "api/openmp/loops.hpp"

namespace tutti::openmp::gnu {

using Unsigned = unsigned long long;

// GCC's loops stop before `end`. An unsigned one does not tell its direction by its stride.
template <class Index>
Loop loop_of(bool rises, Index start, Index end, Index stride) {
  Loop loop{static_cast<std::uint64_t>(start), static_cast<std::uint64_t>(stride), 0,
            static_cast<std::uint64_t>(end)};
  if (rises && start < end) loop.count = (loop.bound - loop.start - 1) / loop.stride + 1;
  if (!rises && start > end) loop.count = (loop.start - loop.bound - 1) / -loop.stride + 1;
  return loop;
}

// The value after the last could overflow.
inline std::uint64_t bound_at(const Loop& loop, std::uint64_t iteration) {
  return iteration == loop.count ? loop.bound : loop.value(iteration);
}

}  // namespace tutti::openmp::gnu
