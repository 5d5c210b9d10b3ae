#pragma once

// MPI_Pack and its relatives. The packed form is the data alone, with no header.

#include <cstdint>

#include "api/mpi/datatype/datatype.hpp"

namespace tutti::mpi {

enum class Representation : std::uint8_t { native, external32 };

// A program's buffer of packed data, and how far into it the program has come.
struct PackedBuffer {
  const void* start;
  std::int64_t size;
  std::int64_t position;
};

std::int64_t packed_size(std::int64_t count, const Datatype& type, Representation representation);

// Both give the new position, and throw if it would be past the end.
std::int64_t pack(const void* buffer, std::int64_t count, const Datatype& type, PackedBuffer to,
                  Representation representation);
std::int64_t unpack(PackedBuffer from, void* buffer, std::int64_t count, const Datatype& type,
                    Representation representation);

}  // namespace tutti::mpi
