#pragma once

#include "host/fibers/fibers.hpp"
#include "kernel/memory.hpp"

namespace tutti::runtime {

class FiberMemory final : public kernel::Memory {
 public:
  explicit FiberMemory(const host::Fibers& fibers) : fibers_(fibers) {}

  void copy(kernel::Rank from, const kernel::Region& source, kernel::Rank to,
            const kernel::Region& target) override {
    kernel::copy_region(locate(from, source), source, locate(to, target), target);
  }

 private:
  std::byte* locate(kernel::Rank rank, const kernel::Region& region) const {
    if (rank == kernel::no_rank) return reinterpret_cast<std::byte*>(region.address);
    return fibers_.locate(rank, region.address);
  }

  const host::Fibers& fibers_;
};

}  // namespace tutti::runtime
