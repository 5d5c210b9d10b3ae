#include "api/cuda/memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "api/cuda/host.hpp"
#include "os/folding.hpp"

namespace tutti::cuda {
namespace {

constexpr std::size_t block_alignment = 256;

// A GPU may have more memory than this machine, so a large block costs only the pages in use.
constexpr std::size_t mapped_from = 1 << 20;

void* obtain(std::size_t bytes) {
  if (bytes >= os::fold_from) return os::allocate_folded(bytes, block_alignment);
  if (bytes < mapped_from) {
    void* const block = std::aligned_alloc(block_alignment, os::round_up(bytes, block_alignment));
    return block ? std::memset(block, 0, bytes) : nullptr;
  }
  void* const block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return block == MAP_FAILED ? nullptr : block;
}

}  // namespace

bool Block::holds(const void* start, std::size_t length) const {
  const std::uintptr_t offset = os::address_of(start) - begin;
  return offset < bytes && length <= bytes - offset;
}

void* Memory::allocate(std::size_t bytes, cudaMemoryType type, int device) {
  if (bytes == 0) return nullptr;
  const bool counts = type == cudaMemoryTypeDevice;
  require(!counts || bytes <= host->gpus.memory - used_on(device), cudaErrorMemoryAllocation);
  void* const start = obtain(bytes);
  require(start != nullptr, cudaErrorMemoryAllocation);
  blocks_.emplace(os::address_of(start), Block{os::address_of(start), bytes, type, device});
  if (counts) used_[device] += bytes;
  return start;
}

void Memory::add_registered(void* start, std::size_t bytes, int device) {
  const std::uintptr_t begin = os::address_of(start);
  const auto next = blocks_.lower_bound(begin);
  const bool overlaps =
      block_at(start, device).bytes > 0 || (next != blocks_.end() && next->first - begin < bytes);
  require(!overlaps || is_folded(begin), cudaErrorHostMemoryAlreadyRegistered);
  blocks_.emplace(begin, Block{begin, bytes, cudaMemoryTypeHost, device, true});
}

void Memory::remove(const void* start) {
  if (const auto entry = blocks_.find(os::address_of(start)); entry != blocks_.end())
    give_back(entry);
}

Memory::Blocks::iterator Memory::give_back(Blocks::iterator entry) {
  const Block& block = entry->second;
  if (block.type == cudaMemoryTypeDevice) used_[block.device] -= block.bytes;
  if (!block.is_registered && !is_folded(block.begin) && !keeps_all_) {
    if (block.bytes < mapped_from)
      std::free(os::at_address(block.begin));
    else
      munmap(os::at_address(block.begin), block.bytes);
  }
  return blocks_.erase(entry);
}

Block Memory::block_at(const void* address, int likely_device) const {
  Block found;
  auto entry = blocks_.upper_bound(os::address_of(address));
  while (entry != blocks_.begin()) {
    const Block& block = (--entry)->second;
    const bool is_likelier = found.bytes == 0 || block.device == likely_device;
    if (block.holds(address, 0) && is_likelier) found = block;
    if (!is_folded(block.begin) || (found.bytes > 0 && found.device == likely_device)) break;
  }
  return found;
}

const Block* Memory::block_from(const void* start) const {
  const auto entry = blocks_.find(os::address_of(start));
  return entry == blocks_.end() ? nullptr : &entry->second;
}

std::size_t Memory::used_on(int device) const {
  const auto entry = used_.find(device);
  return entry == used_.end() ? 0 : entry->second;
}

void Memory::clear(int device) {
  for (auto entry = blocks_.begin(); entry != blocks_.end();)
    entry = entry->second.device == device ? give_back(entry) : std::next(entry);
}

}  // namespace tutti::cuda
