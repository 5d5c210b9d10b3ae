#pragma once

// The conversions that only collectives need.

#include <mpi.h>

#include "api/abi/arguments.hpp"
#include "api/mpi/collective/arguments.hpp"

namespace tutti::abi {

template <class T>
T* in_place_or(T* buffer) {
  return buffer == MPI_IN_PLACE ? const_cast<T*>(mpi::in_place) : buffer;
}

// The array is looked at only if MPI does not ignore it.
inline auto datatype_finder(const MPI_Datatype* handles, const char* name) {
  return [handles, name](int index) { return find_datatype((&required(handles, name))[index]); };
}

}  // namespace tutti::abi
