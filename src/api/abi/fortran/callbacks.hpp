#pragma once

// C functions that call a program's Fortran callbacks, which take everything by reference and have
// an argument for their result. The C interface's `extra_state` leads to a Closure.

#include <mpi.h>

#include <array>
#include <cstddef>

#include "fortran/attributes.hpp"

namespace tutti::fortran {

using Procedure = void (*)();

struct Closure {
  std::array<Procedure, 3> callbacks;  // in the order of the call that registers them
  MPI_Aint state;

  bool operator<(const Closure& other) const;
};

void* keep(const Closure& closure);

inline MPI_Aint address_of(const void* variable) {
  return reinterpret_cast<MPI_Aint>(variable);
}

inline MPI_Aint state_of(void* closure) {
  return static_cast<const Closure*>(closure)->state;
}

template <class... Arguments>
int call_back(void* closure, std::size_t position, Arguments*... arguments) {
  const Procedure callback = static_cast<const Closure*>(closure)->callbacks[position];
  int code = MPI_SUCCESS;
  reinterpret_cast<void (*)(Arguments * ..., int*)>(callback)(arguments..., &code);
  return code;
}

template <class Integer, class Owner>
int copy_attribute(Owner owner, int keyval, void* closure, void* attribute, void* copy, int* kept) {
  auto state = static_cast<Integer>(state_of(closure));
  auto value = static_cast<Integer>(unbox(attribute));
  Integer copied = 0;
  const int code = call_back(closure, 0, &owner, &keyval, &state, &value, &copied, kept);
  if (*kept != 0) *static_cast<void**>(copy) = box(copied);
  return code;
}

template <class Integer, class Owner>
int delete_attribute(Owner owner, int keyval, void* attribute, void* closure) {
  auto state = static_cast<Integer>(state_of(closure));
  auto value = static_cast<Integer>(unbox(attribute));
  return call_back(closure, 1, &owner, &keyval, &value, &state);
}

int query_request(void* closure, MPI_Status* status);
int free_request(void* closure);
int cancel_request(void* closure, int complete);

bool is_null_converter(Procedure callback);
int find_extent(MPI_Datatype datatype, MPI_Aint* extent, void* closure);

template <class Count, std::size_t position>
int convert(void* memory, MPI_Datatype datatype, Count count, void* file, MPI_Offset offset,
            void* closure) {
  MPI_Aint state = state_of(closure);
  return call_back(closure, position, memory, &datatype, &count, file, &offset, &state);
}

template <class Count, std::size_t position>
auto* converter(Procedure callback) {
  return is_null_converter(callback) ? nullptr : &convert<Count, position>;
}

}  // namespace tutti::fortran
