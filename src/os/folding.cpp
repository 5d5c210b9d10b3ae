#include "os/folding.hpp"

#include <gnu/libc-version.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <map>
#include <mutex>

#include "base/code/loaded_code.hpp"
#include "os/workers/whereabouts.hpp"

namespace tutti::os {
namespace {

// All folded memory lies on so many bytes. Each repetition is one of the 65,530 mappings that Linux
// allows a process.
constexpr std::size_t fold_period = 8 << 20;

constexpr std::size_t cache_line = 64;

constinit bool has_folded = false;

// Maps the common pages over and over.
bool fold_range(Range range, int placement) {
  static void* const pages =
      mmap(nullptr, fold_period, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return false;
  has_folded = true;
  if (mmap(at_address(range.begin), range.size, PROT_NONE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement, -1, 0) == MAP_FAILED)
    return false;
  for (std::uint64_t at = range.begin; at < range.end(); at += fold_period) {
    // From a size of 0, this makes a second mapping of shared pages.
    if (mremap(pages, 0, std::min(fold_period, range.end() - at), MREMAP_MAYMOVE | MREMAP_FIXED,
               at_address(at)) == MAP_FAILED) {
      munmap(at_address(range.begin), range.size);
      return false;
    }
  }
  return true;
}

// Hands out the folded addresses round and round, so that all ranks share their page tables too.
class FoldedRing {
 public:
  void* take(std::size_t size, std::size_t alignment) {
    constexpr std::size_t blocks_apart = 4;
    constexpr std::size_t shortest_ring = 64 << 20;
    if (size > folded_bytes / 2 || alignment > fold_period) return nullptr;
    const std::size_t length = std::clamp(blocks_apart * size, shortest_ring, folded_bytes);
    if (round_up(next_, alignment) + size > std::max(length, mapped_))
      next_ = ++rounds_ * cache_line % fold_period;  // so that pointers still differ
    const std::size_t start = round_up(next_, alignment);
    next_ = round_up(start + size + 1, cache_line);
    return extend_to(next_) ? at_address(folded_begin + start) : nullptr;
  }

 private:
  bool extend_to(std::size_t bytes) {
    const std::size_t wanted = std::min(round_up(bytes, fold_period), folded_bytes);
    if (wanted <= mapped_) return true;
    if (!fold_range({folded_begin + mapped_, wanted - mapped_}, MAP_FIXED_NOREPLACE)) return false;
    mapped_ = wanted;
    return true;
  }

  std::size_t next_ = 0;
  std::size_t mapped_ = 0;
  std::size_t rounds_ = 0;
};

// Blocks that are mappings of their own.
struct MappedBlocks {
  using Names = std::map<std::pair<std::string, std::size_t>, void*>;

  struct Block {
    std::size_t size = 0;
    std::size_t users = 1;
    Names::iterator name;
  };

  void* map(std::size_t size) {
    void* const block = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED) return nullptr;
    blocks[block] = {size, 1, names.end()};
    return block;
  }

  // False if the block is not one of these.
  bool release(void* block) {
    const auto found = blocks.find(block);
    if (found == blocks.end()) return false;
    if (--found->second.users > 0) return true;
    munmap(block, found->second.size);
    if (found->second.name != names.end()) names.erase(found->second.name);
    blocks.erase(found);
    return true;
  }

  std::map<void*, Block> blocks;
  Names names;
};

// It is taken again when one of the maps frees a node.
class FoldingLock {
 public:
  void lock() {
    come_home();
    mutex_.lock();
  }
  void unlock() { mutex_.unlock(); }

 private:
  std::recursive_mutex mutex_;
};

FoldingLock folding_lock;
constinit FoldedRing folded_ring;

// Never destroyed, as `free` may be called at any time.
constinit std::atomic<MappedBlocks*> mapped_blocks = nullptr;

MappedBlocks& mapped() {
  if (!mapped_blocks) mapped_blocks = new MappedBlocks;
  return *mapped_blocks;
}

}  // namespace

void* allocate_folded(std::size_t size, std::size_t alignment) {
  const std::lock_guard guard(folding_lock);
  void* const block = folded_ring.take(size, std::max(alignment, cache_line));
  if (!block) errno = ENOMEM;
  return block;
}

void* allocate_partly_folded(std::size_t size, std::span<const Range> folded) {
  const std::lock_guard guard(folding_lock);
  void* const block = mapped().map(std::max<std::size_t>(size, 1));
  for (const Range& range : folded) {
    const std::uint64_t begin = round_up(range.begin, page_size);
    const std::uint64_t end = round_down(range.end(), page_size);
    if (!block || begin >= end || fold_range({address_of(block) + begin, end - begin}, MAP_FIXED))
      continue;
    mapped().release(block);
    return nullptr;
  }
  return block;
}

void* allocate_common(const std::string& name, std::size_t size) {
  const std::lock_guard guard(folding_lock);
  MappedBlocks& all = mapped();
  if (const auto found = all.names.find({name, size}); found != all.names.end()) {
    ++all.blocks[found->second].users;
    return found->second;
  }
  void* const block = all.map(std::max<std::size_t>(size, 1));
  if (block) all.blocks[block].name = all.names.emplace(std::pair(name, size), block).first;
  return block;
}

bool has_folded_memory() {
  return has_folded;
}

bool may_fold_for(void* caller) {
  const std::optional<LoadedCode> code = code_holding(address_of(caller));
  return !code || !(code->holds(reinterpret_cast<std::uint64_t>(&may_fold_for)) ||
                    code->holds(reinterpret_cast<std::uint64_t>(&gnu_get_libc_version)) ||
                    code->holds(getauxval(AT_BASE)));
}

bool release_special(void* block) {
  if (is_folded(address_of(block))) return true;
  if (!mapped_blocks) return false;
  const std::lock_guard guard(folding_lock);
  return mapped().release(block);
}

bool is_in_special_block(std::uint64_t address) {
  if (is_folded(address)) return true;
  if (!mapped_blocks) return false;
  const std::lock_guard guard(folding_lock);
  auto block = mapped().blocks.upper_bound(at_address(address));
  if (block == mapped().blocks.begin()) return false;
  --block;
  return address - address_of(block->first) < block->second.size;
}

std::size_t mapped_size(void* block) {
  if (!mapped_blocks) return 0;
  const std::lock_guard guard(folding_lock);
  const auto found = mapped().blocks.find(block);
  return found == mapped().blocks.end() ? 0 : found->second.size;
}

}  // namespace tutti::os
