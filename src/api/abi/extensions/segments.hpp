#pragma once

// A datatype as a list of segments: the stretches of memory that it covers, in its order.

#include <mpi.h>

#include <cstdint>
#include <span>

#include "api/mpi/datatype/datatype.hpp"

namespace tutti::abi {

struct SegmentCount {
  std::int64_t segments = 0;
  std::int64_t bytes = 0;
};

// The whole segments in the first `most_bytes`, or all if that is -1.
SegmentCount count_segments(const mpi::Datatype& type, std::int64_t most_bytes);

// Gives the number that it has written.
std::int64_t list_segments(const mpi::Datatype& type, std::int64_t first, std::span<MPIX_Iov> room);

}  // namespace tutti::abi
