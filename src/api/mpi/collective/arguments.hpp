#pragma once

// The buffers of a collective as a program gives them. They are not yet checked, since MPI ignores
// some of them at some ranks.

#include <cstdint>
#include <functional>

#include "api/mpi/datatype/datatype.hpp"
#include "base/integers.hpp"

namespace tutti::mpi {

// In place of a buffer: MPI_IN_PLACE.
inline const void* const in_place = reinterpret_cast<const void*>(-1);

// `count` elements, or that many for each rank.
struct Elements {
  const void* buffer = nullptr;
  std::int64_t count = 0;
  const Datatype* type = nullptr;  // null if the handle is not a datatype's
};

// A count and a displacement for each rank. Displacements are in extents of `type`; or, if each
// rank has a type of its own, in bytes.
struct Spread {
  const void* buffer = nullptr;
  Integers counts;
  Integers displacements;
  const Datatype* type = nullptr;
  std::function<const Datatype*(int)> type_of;

  Elements operator[](int index) const;
};

}  // namespace tutti::mpi
