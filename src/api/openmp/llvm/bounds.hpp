#pragma once

#include <cstdint>

#include "api/openmp/loops.hpp"

namespace tutti::openmp::llvm {

template <class Index>
Loop loop_of(Index first, Index last, std::int64_t stride) {
  Loop loop{static_cast<std::uint64_t>(first), static_cast<std::uint64_t>(stride), 0,
            static_cast<std::uint64_t>(last)};
  if (stride > 0 && first <= last) loop.count = (loop.bound - loop.start) / loop.stride + 1;
  if (stride < 0 && first >= last) loop.count = (loop.start - loop.bound) / -loop.stride + 1;
  return loop;
}

}  // namespace tutti::openmp::llvm
