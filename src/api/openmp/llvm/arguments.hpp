#pragma once

#include <cstdint>

namespace tutti::openmp::llvm {

// Most calls start with these two, which this runtime does not need.
using Source = const void*;
using ThreadId = std::int32_t;

}  // namespace tutti::openmp::llvm
