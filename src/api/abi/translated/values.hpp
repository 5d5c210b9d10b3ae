#pragma once

// Constants and handles, between the program's values (outer) and libmpi's (inner).

#include <mpi.h>

#include <cstdint>
#include <span>
#include <type_traits>

namespace tutti::translated {

struct Pair {
  int outer;
  int inner;
};

// Constants that one parameter may hold. The translation is one to one over all integers, so a
// value that is invalid stays so, and a variable that a call leaves alone comes back as it was.
struct Family {
  std::span<const Pair> pairs;

  int inner(int value) const;
  int outer(int value) const;
};

// The same for bits.
struct Flags {
  std::span<const Pair> pairs;

  int inner(int bits) const;
  int outer(int bits) const;
};

struct HandlePair {
  std::intptr_t outer;
  int inner;
  int number;  // the program's handle as an integer
};

using HandlePairs = std::span<const HandlePair>;

template <class Handle>
inline constexpr HandlePairs predefined{};

#include "values.inc"

// libmpi's handles are integers, though a file's has the size of a pointer.
template <class Handle>
using Inner = std::conditional_t<std::is_same_v<Handle, MPI_File>, std::intptr_t, int>;

// A handle that is not predefined has the same 32 bits everywhere.
int inner_handle(HandlePairs pairs, std::intptr_t handle);
std::intptr_t outer_handle(HandlePairs pairs, int handle);
int number_of_handle(HandlePairs pairs, std::intptr_t handle);
std::intptr_t handle_of_number(HandlePairs pairs, int number);

// A handle is a pointer or an enumeration, and only C's cast takes both.

template <class Handle>
Inner<Handle> inner(Handle handle) {
  return inner_handle(predefined<Handle>, (std::intptr_t)handle);
}

template <class Handle>
Handle outer(Inner<Handle> handle) {
  return (Handle)outer_handle(predefined<Handle>, static_cast<int>(handle));
}

template <class Handle>
int number_of(Handle handle) {
  return number_of_handle(predefined<Handle>, (std::intptr_t)handle);
}

template <class Handle>
Handle from_number(int number) {
  return (Handle)handle_of_number(predefined<Handle>, number);
}

struct InnerStatus {
  int size_and_cancelled[2];
  int source;
  int tag;
  int error;
};

InnerStatus inner_status(const MPI_Status& status);
MPI_Status outer_status(const InnerStatus& status);

// For a status that a call fills in. Its error is mostly garbage, which the call leaves alone.
InnerStatus inner_status_to_fill(const MPI_Status& status);
void fill_status(MPI_Status& status, const InnerStatus& filled);

}  // namespace tutti::translated
