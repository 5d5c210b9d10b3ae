#include "os/measuring/rank_memory.hpp"

#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "os/heap.hpp"
#include "os/measuring/traffic_watch.hpp"
#include "os/program_state.hpp"
#include "os/spin_lock.hpp"

namespace tutti::os {
namespace {

struct BlockOwner {
  RankMemory* memory = nullptr;
  std::size_t index = 0;  // among its blocks
};

using BlockOwners =
    std::unordered_map<std::uint64_t, BlockOwner, std::hash<std::uint64_t>, std::equal_to<>,
                       PlainAllocator<std::pair<const std::uint64_t, BlockOwner>>>;

constinit SpinLock blocks_lock;
constinit std::atomic<std::uint64_t> removals = 0;
constinit BlockOwners* block_owners = nullptr;  // never destroyed: free is called to the last

}  // namespace

void RankMemory::begin_noting() {
  if (is_noting_) return;
  block_owners = new BlockOwners;
  for (const Range& range : executable_variables())
    variable_bytes_ += range.size;
  is_noting_ = true;
  pthread_atfork(nullptr, nullptr, [] {
    set_running(nullptr);
    is_noting_ = false;
  });
}

void RankMemory::make_room() {
  const std::lock_guard lock(blocks_lock);
  if (2 * block_owners->size() > block_owners->bucket_count())
    block_owners->rehash(4 * block_owners->size());
}

void RankMemory::add(Range block) {
  remove(block.begin);  // in case something has freed it behind malloc's back
  const std::lock_guard lock(blocks_lock);
  (*block_owners)[block.begin] = {this, blocks_.size()};
  blocks_.push_back(block);
  block_bytes_ += block.size;
  include_in_watch(block);
}

void RankMemory::remove(std::uint64_t address) {
  const std::lock_guard lock(blocks_lock);
  const auto entry = block_owners->extract(address);
  if (!entry) return;
  ++removals;
  const auto [memory, index] = entry.mapped();
  Range& block = memory->blocks_[index];
  exclude_from_watch(block);
  memory->block_bytes_ -= block.size;
  block = memory->blocks_.back();
  if (block.begin != address) block_owners->at(block.begin).index = index;
  memory->blocks_.pop_back();
}

void RankMemory::forget(Range range) {
  const RankMemory* const memory = running_;
  if (memory == nullptr) return;
  const auto overlaps = [range](Range other) {
    return other.begin < range.end() && range.begin < other.end();
  };
  for (const Range& block : memory->ranges()) {
    if (overlaps(block)) remove(block.begin);
  }
  if (std::ranges::any_of(executable_variables(), overlaps)) variable_bytes_ = 0;
}

// The list is not from malloc, which would take the lock.
RankMemory::Ranges RankMemory::ranges() const {
  const std::vector<Range> variables =
      variable_bytes_ > 0 ? executable_variables() : std::vector<Range>();
  Ranges all(variables.begin(), variables.end());
  const std::lock_guard lock(blocks_lock);
  all.insert(all.end(), blocks_.begin(), blocks_.end());
  return all;
}

// Small blocks come last, and so end nearest to the core.
RankMemory::Ranges RankMemory::worth_warming(std::uint64_t cache) const {
  Ranges all = ranges();
  std::ranges::sort(all, {}, &Range::size);
  std::uint64_t bytes = 0;
  auto end = all.begin();
  while (end != all.end() && end->size < smallest_mapped_block &&
         bytes + end->size <= most_warmed(cache))
    bytes += (end++)->size;
  return {std::make_reverse_iterator(end), all.rend()};
}

// No thread may free a block meanwhile.
std::uint64_t RankMemory::warm(std::uint64_t cache) const {
  const std::uint64_t removals_before = removals;
  const Ranges chosen = worth_warming(cache);
  const std::lock_guard lock(blocks_lock);
  return removals == removals_before ? fetch(chosen) : 0;
}

// Processors drop most prefetches, so these are loads.
std::uint64_t RankMemory::fetch(const Ranges& ranges) {
  std::uint64_t bytes = 0;
  for (const Range block : ranges) {
    for (std::uint64_t line = block.begin; line < block.end(); line += cache_line_size)
      asm volatile("cmpb $0, (%0)" : : "r"(line) : "cc");
    bytes += block.size;
  }
  return bytes;
}

}  // namespace tutti::os
