#pragma once

// Choosing a type for a Fortran kind.

#include <cstdint>
#include <map>
#include <tuple>

#include "api/mpi/datatype/derived_type.hpp"

namespace tutti::mpi {

// MPI_Type_match_size, for the groups integer, floating and complex.
const Datatype& type_matching_size(TypeGroup group, std::int64_t size);

// One rank's types from MPI_Type_create_f90_*: the same arguments always give the same type. A
// negative precision or range asks for nothing.
class F90Types {
 public:
  TypeRef integer(std::int64_t range) { return find(Combiner::f90_integer, -1, range); }
  TypeRef real(std::int64_t precision, std::int64_t range) {
    return find(Combiner::f90_real, precision, range);
  }
  TypeRef complex(std::int64_t precision, std::int64_t range) {
    return find(Combiner::f90_complex, precision, range);
  }

 private:
  TypeRef find(Combiner combiner, std::int64_t precision, std::int64_t range);

  std::map<std::tuple<Combiner, std::int64_t, std::int64_t>, TypeRef> made_;
};

// MPI counts these as predefined, though they have contents.
inline bool is_f90(Combiner combiner) {
  return combiner == Combiner::f90_integer || combiner == Combiner::f90_real ||
         combiner == Combiner::f90_complex;
}

}  // namespace tutti::mpi
