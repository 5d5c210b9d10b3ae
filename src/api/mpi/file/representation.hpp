#pragma once

// How data are written in a file that does not hold them as memory does.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "api/mpi/datatype/datatype.hpp"

namespace tutti::mpi {

class Process;

// The program's side of a read or a write.
struct FileData {
  void* buffer;
  std::int64_t count;
  TypeRef type;
};

// A sequence of predefined items, with its size in bytes on both sides.
struct Items {
  std::int64_t count = 0;
  std::int64_t in_memory = 0;
  std::int64_t in_file = 0;
};

class FileRepresentation : public Object {
 public:
  // A type of bytes that lies in a file as `type` does. Strides and displacements that were given
  // in elements scale with them, and those that were given in bytes stay.
  TypeRef layout_of(const Datatype& type) const;

  // The first items of `data`: as many as fit wholly in `room` bytes of a file.
  Items items_of(const FileData& data, std::int64_t room = INT64_MAX) const;

  virtual void encode(const FileData& data, Items all, std::byte* to) const = 0;

  // `from` is long enough for all of `data`.
  virtual void decode(std::byte* from, Items first, const FileData& data) const = 0;

 private:
  virtual std::int64_t size_in_file(const Datatype& predefined) const = 0;

  bool add_items(Items& items, const Datatype& type, std::int64_t copies, std::int64_t room) const;
};

using RepresentationRef = Ref<const FileRepresentation>;

// Null for one that needs no conversion. Throws if there is none of this name.
RepresentationRef find_representation(Process& process, std::string_view name);

void register_representation(Process& process, std::string_view name, RepresentationRef added);

}  // namespace tutti::mpi
