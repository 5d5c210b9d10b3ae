#pragma once

#include <vector>

#include "drivers/program/processes/protocol.hpp"
#include "kernel/memory.hpp"
#include "os/processes/processes.hpp"

namespace tutti::drivers {

// The memory of ranks that are processes. Each rank does its own copying, since Linux may forbid
// one process to reach into another.
class RemoteMemory final : public kernel::Memory {
 public:
  // `orders` has what each rank will be told when it next gets the baton.
  RemoteMemory(os::Processes& processes, std::vector<os::Packet>& orders)
      : processes_(processes), orders_(orders) {}

  // Stands for a rank's data that have come in a packet.
  static kernel::Region enclosed(const std::byte* data, std::uint64_t bytes) {
    return {reinterpret_cast<kernel::Address>(data) | enclosed_mark, bytes};
  }

  void copy(kernel::Rank from, const kernel::Region& source, kernel::Rank to,
            const kernel::Region& target) override;

 private:
  static constexpr kernel::Address enclosed_mark = kernel::Address{1} << 63;

  static bool is_here(kernel::Rank rank, const kernel::Region& region) {
    return rank == kernel::no_rank || (region.address & enclosed_mark) != 0;
  }

  const std::byte* fetch(kernel::Rank from, const RegionPart& part);
  void deliver(const std::byte* data, kernel::Rank to, const RegionPart& part);
  void have_done(kernel::Rank rank, Order order, const RegionPart& part,
                 os::Processes::Bounce bounce);

  os::Processes& processes_;
  std::vector<os::Packet>& orders_;
  os::Packet reply_;
};

}  // namespace tutti::drivers
