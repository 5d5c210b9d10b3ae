#pragma once

#include <cstddef>
#include <cstdint>

#include "deploy/world.hpp"

namespace tutti::deploy {

// One of the real library's datatypes.
struct Datatype {
  // Its size is negative if the handle is null or no datatype's. For any thread.
  static Datatype of(Handle handle);

  Handle handle;
  std::int64_t size = 0;
  std::int64_t extent = 0;
  bool is_predefined = false;
  bool is_integer = false;

  // Whether elements lie in memory just as they are packed. It may miss some that do.
  bool is_plain() const;

  // `self` is a private copy of MPI_COMM_SELF. Both give the library's error code.
  int pack(const void* elements, std::int64_t count, std::byte* packed, Handle self) const;
  int unpack(const std::byte* packed, void* elements, std::int64_t count, Handle self) const;
};

// Any number of bytes, as the count and the datatype of a message.
class Bytes {
 public:
  explicit Bytes(std::uint64_t bytes);
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  ~Bytes();

  int count;
  Handle type = real.MPI_BYTE;
};

// A program's buffer may be MPI_BOTTOM, so addresses are added as numbers.
inline void* displaced(const void* buffer, std::int64_t bytes) {
  return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(buffer) + bytes);
}

}  // namespace tutti::deploy
