#pragma once

#include <optional>

#include "drivers/program/bad_buffer.hpp"
#include "kernel/memory.hpp"
#include "os/fibers/fibers.hpp"

namespace tutti::drivers {

class FiberMemory final : public kernel::Memory {
 public:
  explicit FiberMemory(const os::Fibers& fibers) : fibers_(fibers) {}

  void copy(kernel::Rank from, const kernel::Region& source, kernel::Rank to,
            const kernel::Region& target) override {
    const Copy copy{from, to, source, target};
    copy_ = &copy;
    kernel::copy_region(locate(from, source), source, locate(to, target), target);
    copy_ = nullptr;
  }

  // The rank's buffer that a crash has left half read or half written, if any.
  std::optional<BadBuffer> buffer_in_copy(bool written) const {
    if (copy_ == nullptr) return std::nullopt;
    const BadBuffer buffer{written ? copy_->to : copy_->from, written,
                           (written ? copy_->target : copy_->source).bytes};
    return buffer.rank == kernel::no_rank ? std::nullopt : std::optional(buffer);
  }

 private:
  struct Copy {
    kernel::Rank from;
    kernel::Rank to;
    const kernel::Region& source;
    const kernel::Region& target;
  };

  std::byte* locate(kernel::Rank rank, const kernel::Region& region) const {
    if (rank == kernel::no_rank) return reinterpret_cast<std::byte*>(region.address);
    return fibers_.locate(rank, region.address);
  }

  const os::Fibers& fibers_;
  const Copy* copy_ = nullptr;
};

}  // namespace tutti::drivers
