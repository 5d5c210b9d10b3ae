#pragma once

// The sequence of basic types in a datatype, wherever they lie.

#include <cstdint>
#include <optional>

#include "api/mpi/datatype/datatype.hpp"

namespace tutti::mpi {

// For MPI_Get_count and MPI_Get_elements: nothing if the bytes end inside one.
std::optional<std::int64_t> count_in(std::int64_t bytes, const Datatype& type);
std::optional<std::int64_t> elements_in(std::int64_t bytes, const Datatype& type);

// For MPI_Status_set_elements.
std::int64_t bytes_of_elements(std::int64_t elements, const Datatype& type);

}  // namespace tutti::mpi
