#include "drivers/program/processes/remote_memory.hpp"

#include <algorithm>
#include <cstring>

#include "os/memory.hpp"

namespace tutti::drivers {

void RemoteMemory::copy(kernel::Rank from, const kernel::Region& source, kernel::Rank to,
                        const kernel::Region& target) {
  const std::uint64_t bytes = std::min(source.bytes, target.bytes);
  for (std::uint64_t offset = 0; offset < bytes; offset += processes_.bounce_buffer().size()) {
    const std::uint64_t length = std::min(bytes - offset, processes_.bounce_buffer().size());
    // Between ranks that are together, the bytes stay in their own bounce buffer.
    const bool stays = length > largest_enclosure && !is_here(from, source) &&
                       to != kernel::no_rank && processes_.are_together(from, to);
    if (stays) {
      have_done(from, Order::load, {source, offset, length}, {});
      have_done(to, Order::unload, {target, offset, length}, {});
    } else {
      deliver(fetch(from, {source, offset, length}), to, {target, offset, length});
    }
  }
}

// What is in this process is in one piece.
const std::byte* RemoteMemory::fetch(kernel::Rank from, const RegionPart& part) {
  if (is_here(from, part.region))
    return os::at_address(part.region.address & ~enclosed_mark) + part.offset;
  have_done(from, Order::load, part, {.from_rank = part.bytes});
  return processes_.bounce_buffer().data();
}

// A rank cannot see that its data come late, as long as they come before it runs again.
void RemoteMemory::deliver(const std::byte* data, kernel::Rank to, const RegionPart& part) {
  if (to == kernel::no_rank) {
    std::memcpy(os::at_address(part.region.address) + part.offset, data, part.bytes);
  } else if (part.bytes <= largest_enclosure) {
    orders_[to].put(Order::write, part);
    orders_[to].append({data, part.bytes});
  } else {
    std::byte* const bounce_buffer = processes_.bounce_buffer().data();
    if (data != bounce_buffer) std::memcpy(bounce_buffer, data, part.bytes);
    have_done(to, Order::unload, part, {.to_rank = part.bytes});
  }
}

void RemoteMemory::have_done(kernel::Rank rank, Order order, const RegionPart& part,
                             os::Processes::Bounce bounce) {
  orders_[rank].put(order, part);
  processes_.exchange(rank, orders_[rank], reply_, bounce);
}

}  // namespace tutti::drivers
