#pragma once

#include "frontends/record/recorder.hpp"
#include "kernel/packing.hpp"

namespace tutti::record {

// What a trace needs of a datatype.
struct Datatype {
  std::int64_t size = 0;
  std::int64_t runs = 1;  // of bytes that follow each other, in one element
  bool is_dense = true;   // elements in a row are one run
  bool is_builtin = true;
  bool may_round = true;  // in a reduction

  // Nothing if the data are in one piece.
  kernel::Packing packing(std::int64_t bytes) const;
};

// The library is asked once for each. One that it would refuse has no size.
Datatype datatype_of(Handle type);

// For MPI_Type_free, since a handle is used again.
void forget_type(Handles type);

void add_packing(kernel::Packing packing);

}  // namespace tutti::record
