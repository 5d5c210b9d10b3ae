#pragma once

// Constants and handles, between the program's values (outer) and libmpi's (inner).

#include <mpi.h>

#include <cstdint>
#include <span>
#include <type_traits>

namespace tutti::standard {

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

template <class Handle>
inline constexpr std::span<const Pair> predefined{};

#include "values.inc"

// libmpi's handles are integers, though a file's has the size of a pointer.
template <class Handle>
using Inner = std::conditional_t<std::is_same_v<Handle, MPI_File>, std::intptr_t, int>;

int inner_handle(std::span<const Pair> pairs, int handle);
int outer_handle(std::span<const Pair> pairs, int handle);

template <class Handle>
int to_int(Handle handle) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(handle));
}

template <class Handle>
Handle from_int(int handle) {
  return reinterpret_cast<Handle>(std::uintptr_t{static_cast<std::uint32_t>(handle)});
}

template <class Handle>
Inner<Handle> inner(Handle handle) {
  return inner_handle(predefined<Handle>, to_int(handle));
}

template <class Handle>
Handle outer(Inner<Handle> handle) {
  return from_int<Handle>(outer_handle(predefined<Handle>, static_cast<int>(handle)));
}

struct InnerStatus {
  int size_and_cancelled[2];
  int source;
  int tag;
  int error;
};

InnerStatus inner_status(const MPI_Status& status);
MPI_Status outer_status(const InnerStatus& status);

}  // namespace tutti::standard
