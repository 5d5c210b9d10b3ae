#pragma once

#include <cstdint>

#include "api/mpi/datatype/pattern.hpp"

namespace tutti::mpi {

// From best to worst.
enum class RunOrder : std::uint8_t {
  ascending,
  overlapping,  // a run starts inside the one before
  descending,   // or even before it
};

// The pattern must not be empty. The time does not grow with its counts.
RunOrder order_of_runs(const Pattern& pattern);

}  // namespace tutti::mpi
