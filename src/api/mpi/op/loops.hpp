#pragma once

#include <cstddef>
#include <cstdint>

#include "api/mpi/datatype/predefined.hpp"
#include "api/mpi/op/op.hpp"

namespace tutti::mpi {

// inout = in op inout, on packed elements at any alignment. The two are the same or do not overlap.
using ReduceLoop = void (*)(const std::byte* in, std::byte* inout, std::int64_t count);

// Null if the op is not defined on the type. Beyond the standard's table, and like MPICH, this
// takes characters as integers, and logical ops on all integers and on floating-point numbers.
ReduceLoop find_loop(BuiltinOp op, Predefined type);

}  // namespace tutti::mpi
