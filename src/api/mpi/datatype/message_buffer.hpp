#pragma once

// (buffer, count, type) as the kernel wants it. Keep the object until the request is released.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "api/mpi/datatype/datatype.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::mpi {

// Describes the data where they are, if a region can. Otherwise sets only the region's size.
inline bool describe(const void* buffer, std::int64_t count, const Datatype& type,
                     kernel::Region& region) {
  const Pattern all = type.pattern(count);
  region.bytes = all.total_bytes();
  if (!all.is_one_run()) [[unlikely]] {
    if (!all.is_strided_runs() || all.bytes > INT32_MAX || !std::in_range<std::int32_t>(all.stride))
      return false;
    region.run = static_cast<std::uint32_t>(all.bytes);
    region.stride = static_cast<std::int32_t>(all.stride);
  }
  region.address = reinterpret_cast<kernel::Address>(buffer) + all.offset;
  return true;
}

class SendBuffer {
 public:
  SendBuffer() = default;
  SendBuffer(const void* buffer, std::int64_t count, const Datatype& type) {
    if (!describe(buffer, count, type, region_)) stage(buffer, count, type);
  }

  // For data whose own place is about to be overwritten.
  static SendBuffer copy_of(const void* buffer, std::int64_t count, const Datatype& type);

  const kernel::Region& region() const { return region_; }
  bool is_staged() const { return packed_ != nullptr; }

 private:
  void stage(const void* buffer, std::int64_t count, const Datatype& type);

  kernel::Region region_;
  std::unique_ptr<std::byte[]> packed_;
};

class ReceiveBuffer {
 public:
  ReceiveBuffer() = default;
  ReceiveBuffer(void* buffer, std::int64_t count, const Datatype& type) {
    if (!describe(buffer, count, type, region_)) stage(buffer, count, type);
  }

  // One that leaves the program's memory alone until `deliver`.
  static ReceiveBuffer staged(void* buffer, std::int64_t count, const Datatype& type);

  const kernel::Region& region() const { return region_; }
  bool is_staged() const { return staging_ != nullptr; }

  // Puts the bytes that arrived in their places. More than the room counts as the room.
  void deliver(std::uint64_t bytes) const {
    if (is_staged()) unpack(bytes);
  }

 private:
  struct Staging {
    void* buffer;
    std::int64_t count;
    TypeRef type;
    std::unique_ptr<std::byte[]> packed;
  };

  void stage(void* buffer, std::int64_t count, const Datatype& type);
  void unpack(std::uint64_t bytes) const;

  kernel::Region region_;
  std::unique_ptr<Staging> staging_;
};

}  // namespace tutti::mpi
