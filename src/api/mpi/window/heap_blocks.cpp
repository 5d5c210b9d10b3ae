#include "api/mpi/window/heap_blocks.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

namespace tutti::mpi {

std::shared_ptr<std::byte> zeroed_block(std::uint64_t bytes, std::uint64_t alignment) {
  std::size_t room = bytes + alignment;
  void* start = std::calloc(room, 1);
  if (!start) return nullptr;
  const std::shared_ptr<void> owner(start, &std::free);
  return {owner, static_cast<std::byte*>(std::align(alignment, bytes, start, room))};
}

std::shared_ptr<std::byte> HeapBlocks::share(std::uint64_t key, std::uint64_t bytes, int sharers) {
  constexpr std::uint64_t page = 4096;
  Offer& offer = offers_[key];
  if (offer.takers == 0) offer.block = zeroed_block(bytes, std::bit_floor(std::min(bytes, page)));
  if (++offer.takers < sharers) return offer.block;
  return std::move(offers_.extract(key).mapped().block);
}

}  // namespace tutti::mpi
