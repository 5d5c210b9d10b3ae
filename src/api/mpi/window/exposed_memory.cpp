#include "api/mpi/window/exposed_memory.hpp"

#include "api/mpi/error.hpp"

namespace tutti::mpi {

void ExposedMemory::require_dynamic() const {
  if (flavor_ == Flavor::dynamic) return;
  fail(ErrorClass::rma_flavor, "the window is not dynamic: make it with MPI_Win_create_dynamic");
}

bool ExposedMemory::overlaps_attached(Range range) const {
  for (auto each = attached_.lower_bound({range.second, 0}); each != attached_.begin();) {
    const auto [start, end] = *--each;
    if (start < end) return range.first < end;
  }
  return false;
}

void ExposedMemory::attach(const void* base, std::int64_t bytes) {
  require_dynamic();
  const auto start = reinterpret_cast<kernel::Address>(base);
  const Range range{start, start + bytes};
  if (bytes > 0 && overlaps_attached(range)) {
    fail(ErrorClass::rma_attach, "the {} bytes at {:#x} overlap memory that is attached already",
         bytes, start);
  }
  attached_.insert(range);
}

void ExposedMemory::detach(const void* base) {
  require_dynamic();
  const auto start = reinterpret_cast<kernel::Address>(base);
  const auto found = attached_.lower_bound({start, 0});
  if (found == attached_.end() || found->first != start) {
    fail(ErrorClass::base, "base is {:#x}: it must be an address that MPI_Win_attach was given",
         start);
  }
  attached_.erase(found);
}

std::optional<kernel::Address> ExposedMemory::find(const Command& command) const {
  if (flavor_ == Flavor::dynamic) {
    // A datatype may span several attached ranges, so only its two ends are checked.
    const auto address = static_cast<kernel::Address>(command.displacement);
    const kernel::Address start = address + command.lower;
    const kernel::Address end = address + command.upper;
    const bool inside = overlaps_attached({start, start + 1}) && overlaps_attached({end - 1, end});
    return inside ? std::optional(address) : std::nullopt;
  }

  std::int64_t offset = 0;
  if (__builtin_mul_overflow(command.displacement, segment_.unit, &offset)) return std::nullopt;
  if (command.lower < -offset || command.upper > segment_.bytes - offset) return std::nullopt;
  return reinterpret_cast<kernel::Address>(segment_.base) + offset;
}

}  // namespace tutti::mpi
