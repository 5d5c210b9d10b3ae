#pragma once

// MPI's reads and writes differ in direction, in where they start, in whether all ranks take part,
// and in how they complete.

#include <cstdint>
#include <optional>

#include "api/mpi/file/file.hpp"

namespace tutti::mpi {

struct FileAccess {
  enum class Start : std::uint8_t { individual_pointer, shared_pointer, offset };

  FileAccess& at(std::int64_t explicit_offset) {
    start = Start::offset;
    offset = explicit_offset;
    return *this;
  }
  FileAccess& shared() {
    start = Start::shared_pointer;
    return *this;
  }
  FileAccess& all() {
    collective = true;
    return *this;
  }
  FileAccess& ordered() { return shared().all(); }

  FileData data;
  bool writes = false;
  bool collective = false;
  Start start = Start::individual_pointer;
  std::int64_t offset = 0;
};

inline FileAccess reading(void* buffer, std::int64_t count, const Datatype& type) {
  return {{buffer, count, TypeRef(type)}, false};
}

inline FileAccess writing(const void* buffer, std::int64_t count, const Datatype& type) {
  return {{const_cast<void*>(buffer), count, TypeRef(type)}, true};
}

// The blocking call, the non-blocking one, and the two halves of a split collective.
Status perform(File& file, const FileAccess& access);
Ref<Request> start(File& file, const FileAccess& access);
void begin_split(File& file, const FileAccess& access);
Status end_split(File& file);

}  // namespace tutti::mpi
