#pragma once

// MPI_Type_get_envelope and MPI_Type_get_contents.

#include <mpi.h>

#include <span>
#include <vector>

#include "api/mpi/datatype/datatype.hpp"

namespace tutti::abi {

// A constructor's arguments, sorted into the arrays in which a program gets them back.
struct DecodedType {
  // Only the _c functions can decode what a _c constructor has made.
  DecodedType(const mpi::Datatype& type, bool large);

  // Fails for a predefined type, or if there is too little room.
  void copy_to(std::span<int> to_integers, std::span<MPI_Aint> to_addresses,
               std::span<MPI_Count> to_large_counts, std::span<MPI_Datatype> to_types) const;

  int combiner = MPI_COMBINER_NAMED;
  std::vector<int> integers;
  std::vector<MPI_Aint> addresses;
  std::vector<MPI_Count> large_counts;
  std::span<const mpi::TypeRef> types;
};

}  // namespace tutti::abi
