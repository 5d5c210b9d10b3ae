#pragma once

// Converting packed elements to and from MPI's portable representation.

#include <cstddef>
#include <cstdint>

#include "api/mpi/datatype/datatype.hpp"

namespace tutti::mpi {

// As MPI says, an integer that is wider here loses its upper bytes.
void to_external32(const std::byte* native, std::int64_t count, const Datatype& type,
                   std::byte* external);
void from_external32(const std::byte* external, std::int64_t count, const Datatype& type,
                     std::byte* native);

}  // namespace tutti::mpi
