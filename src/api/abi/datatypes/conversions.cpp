#include "api/abi/datatypes/conversions.hpp"

#include <algorithm>
#include <limits>

#include "api/mpi/datatype/derived_type.hpp"

namespace tutti::abi {
namespace {

template <class Count>
using UserFunctionOf = void(void*, void*, Count*, MPI_Datatype*);

template <class Count>
mpi::UserFunction wrap_user_function(UserFunctionOf<Count>* function, const char* name) {
  if (!function) refuse_null(name);
  const auto call = [function](void* in, void* inout, std::int64_t count, MPI_Datatype type) {
    auto length = static_cast<Count>(count);
    function(in, inout, &length, &type);
  };
  return {call, std::numeric_limits<Count>::max()};
}

}  // namespace

std::vector<mpi::TypeRef> to_members(const MPI_Datatype* handles, const char* name,
                                     std::int64_t count) {
  std::vector<mpi::TypeRef> members;
  for (const MPI_Datatype handle : to_array(handles, name, count))
    members.emplace_back(to_datatype(handle, "a member's type"));
  return members;
}

std::vector<mpi::Distribution> to_distributions(const int* values, const char* name, int count) {
  std::vector<mpi::Distribution> distributions;
  for (const int value : to_array(values, name, count)) {
    const auto distribution = meaning_of<mpi::Distribution>(value);
    if (!distribution)
      mpi::fail(mpi::ErrorClass::arg,
                "{} holds {}: each must be MPI_DISTRIBUTE_BLOCK, _CYCLIC or _NONE", name, value);
    distributions.push_back(*distribution);
  }
  return distributions;
}

std::vector<std::int64_t> to_distribution_arguments(const int* values, const char* name,
                                                    int count) {
  std::vector<std::int64_t> arguments = to_numbers(values, name, count);
  std::ranges::replace(arguments, MPI_DISTRIBUTE_DFLT_DARG, mpi::default_distribution_argument);
  return arguments;
}

mpi::Order to_order(int value) {
  if (const auto order = meaning_of<mpi::Order>(value)) return *order;
  mpi::fail(mpi::ErrorClass::arg, "order is {}: it must be MPI_ORDER_C or MPI_ORDER_FORTRAN",
            value);
}

mpi::TypeGroup to_type_class(int value) {
  if (const auto group = meaning_of<mpi::TypeGroup>(value)) return *group;
  mpi::fail(mpi::ErrorClass::arg,
            "typeclass is {}: it must be MPI_TYPECLASS_INTEGER, _REAL or _COMPLEX", value);
}

mpi::Representation to_representation(const char* text, const char* name) {
  const std::string_view given = &required(text, name);
  if (given == "external32") return mpi::Representation::external32;
  mpi::fail(mpi::ErrorClass::unsupported_datarep, "{} is \"{}\": it must be \"external32\"", name,
            given);
}

mpi::UserFunction to_user_function(MPI_User_function* function, const char* name) {
  return wrap_user_function(function, name);
}

mpi::UserFunction to_user_function(MPI_User_function_c* function, const char* name) {
  return wrap_user_function(function, name);
}

MPI_Datatype pair_type_of(MPI_Datatype value, MPI_Datatype index) {
  constexpr MPI_Datatype pairs[][3] = {
      {MPI_FLOAT, MPI_INT, MPI_FLOAT_INT},
      {MPI_DOUBLE, MPI_INT, MPI_DOUBLE_INT},
      {MPI_LONG_DOUBLE, MPI_INT, MPI_LONG_DOUBLE_INT},
      {MPI_SHORT, MPI_INT, MPI_SHORT_INT},
      {MPI_INT, MPI_INT, MPI_2INT},
      {MPI_LONG, MPI_INT, MPI_LONG_INT},
      {MPI_INTEGER, MPI_INTEGER, MPI_2INTEGER},
      {MPI_REAL, MPI_REAL, MPI_2REAL},
      {MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, MPI_2DOUBLE_PRECISION},
  };
  for (const auto& [its_value, its_index, pair] : pairs) {
    if (its_value == value && its_index == index) return pair;
  }
  return MPI_DATATYPE_NULL;
}

void check_distinct(const void* in, const void* inout, std::int64_t count) {
  if (count > 0 && in == inout)
    mpi::fail(mpi::ErrorClass::buffer, "inbuf and inoutbuf are the same: they must not overlap");
}

NewDerivedType& NewDerivedType::operator=(const mpi::TypeRef& type) {
  if (large_) mpi::as_derived(*type)->set_large_counts();
  place_ = new_handle(type);
  return *this;
}

}  // namespace tutti::abi
