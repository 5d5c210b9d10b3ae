#pragma once

// MPI wants a receive to have the basic types of its message, in the same order. Here types agree
// if they are the same kind of number, as MPI_INT, MPI_INT32_T and MPI_INTEGER are. MPI_BYTE and
// MPI_PACKED agree with anything, and so does a type that holds either.

#include <cstdint>
#include <string_view>

#include "api/mpi/datatype/datatype.hpp"

namespace tutti::mpi {

// The three below are for the others in this file, and for the making of types.
Signature signature_of_predefined(Predefined id);
Signature signature_of_members(const Datatype& derived);
Signature signature_of_mixed(const Datatype& type, std::int64_t count);

inline Signature signature_of(const Datatype& type, std::int64_t count) {
  if (type.signature() == mixed_types) [[unlikely]]
    return signature_of_mixed(type, count);
  return type.signature();
}

// Of two lists of elements that both have this size.
bool agree(Signature one, Signature other, std::uint64_t bytes);

// Whether a message may be received as elements of this type, the last of which may be unfinished.
bool fits(Signature sent, std::uint64_t bytes, const Datatype& type);

// Of the first bytes of a row of elements of each type.
bool types_agree(const Datatype& one, const Datatype& other, std::uint64_t bytes);

// Where counts vary: a signature that is the same for any number of elements. Equally many bytes of
// two types agree if these are equal, or if either is `any_type`.
Signature period_of(const Datatype& type);

// Of a predefined type's signature. Any other is left as it is.
Signature period_of(Signature signature);

// Such as "MPI_INT", or "mixed types".
std::string_view name_of_signature(Signature signature);

}  // namespace tutti::mpi
