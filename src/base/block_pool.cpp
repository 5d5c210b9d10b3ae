#include "base/block_pool.hpp"

#include <algorithm>
#include <bit>
#include <new>

namespace tutti {
namespace {

constexpr std::size_t block_alignment = 16;
constexpr std::size_t largest_pooled = std::size_t{64} << 10;
constexpr std::size_t chunk_bytes = 4 * largest_pooled;

struct SizeClass {
  std::size_t index;
  std::size_t bytes;
};

// Four sizes to each doubling, so at most a fifth of a block is wasted.
SizeClass size_class(std::size_t bytes) {
  const std::size_t units = bytes == 0 ? 0 : (bytes - 1) / block_alignment;
  const std::size_t shift = std::max<std::size_t>(std::bit_width(units), 3) - 3;
  const std::size_t leading = units >> shift;
  return {4 * shift + leading, ((leading + 1) << shift) * block_alignment};
}

}  // namespace

std::byte* BlockPool::acquire(std::size_t bytes) {
  if (bytes > largest_pooled) return new std::byte[bytes];
  const SizeClass size = size_class(bytes);
  Free* block = free_[size.index];
  if (block == nullptr) return carve(size.bytes);
  free_[size.index] = block->next;
  return reinterpret_cast<std::byte*>(block);
}

void BlockPool::release(std::byte* block, std::size_t bytes) {
  if (bytes > largest_pooled) {
    delete[] block;
    return;
  }
  Free*& first = free_[size_class(bytes).index];
  first = new (block) Free{first};
}

std::byte* BlockPool::carve(std::size_t bytes) {
  if (bytes > unused_bytes_) {
    unused_ = chunks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(chunk_bytes)).get();
    unused_bytes_ = chunk_bytes;
  }
  std::byte* block = unused_;
  unused_ += bytes;
  unused_bytes_ -= bytes;
  return block;
}

}  // namespace tutti
