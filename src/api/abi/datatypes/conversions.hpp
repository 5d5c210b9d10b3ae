#pragma once

// The kinds of table/kinds.txt that only datatypes, packing and ops need.

#include <mpi.h>

#include <cstdint>
#include <vector>

#include "api/abi/arguments.hpp"
#include "api/mpi/datatype/constructors.hpp"
#include "api/mpi/datatype/packing.hpp"
#include "api/mpi/op/op.hpp"
#include "api/mpi/packing_time.hpp"

namespace tutti::abi {

template <class Integer>
std::vector<std::int64_t> to_numbers(const Integer* numbers, const char* name, std::int64_t count) {
  const std::span all = to_array(numbers, name, count);
  return {all.begin(), all.end()};
}

std::vector<mpi::TypeRef> to_members(const MPI_Datatype* handles, const char* name,
                                     std::int64_t count);
std::vector<mpi::Distribution> to_distributions(const int* values, const char* name, int count);
std::vector<std::int64_t> to_distribution_arguments(const int* values, const char* name, int count);
mpi::Order to_order(int value);
mpi::TypeGroup to_type_class(int value);
mpi::Representation to_representation(const char* text, const char* name);

mpi::UserFunction to_user_function(MPI_User_function* function, const char* name);
mpi::UserFunction to_user_function(MPI_User_function_c* function, const char* name);

// MPI_DATATYPE_NULL if no predefined type is such a pair.
MPI_Datatype pair_type_of(MPI_Datatype value, MPI_Datatype index);

// Fails if the two buffers of MPI_Reduce_local are one.
void check_distinct(const void* in, const void* inout, std::int64_t count);

// Where a program wants the handle of a type from a constructor, which may be the _c form.
class NewDerivedType {
 public:
  NewDerivedType(MPI_Datatype& place, bool large) : place_(place), large_(large) {}

  NewDerivedType& operator=(const mpi::TypeRef& type);

 private:
  MPI_Datatype& place_;
  bool large_;
};

}  // namespace tutti::abi
