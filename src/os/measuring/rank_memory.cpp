#include "os/measuring/rank_memory.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "os/measuring/traffic_watch.hpp"
#include "os/program_state.hpp"

namespace tutti::os {
namespace {

// The C library's locks may be replaced by simulated ones.
class SpinLock {
 public:
  void lock() {
    while (is_held_.test_and_set(std::memory_order_acquire))
      syscall(SYS_sched_yield);
  }
  void unlock() { is_held_.clear(std::memory_order_release); }

 private:
  std::atomic_flag is_held_;
};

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

// Small blocks come last, and so end nearest to the core. Processors drop most prefetches, so these
// are loads, and no thread may free a block meanwhile.
std::uint64_t RankMemory::warm(std::uint64_t cache) const {
  const std::uint64_t removals_before = removals;
  Ranges all = ranges();
  const std::lock_guard lock(blocks_lock);
  if (removals != removals_before) return 0;
  std::ranges::sort(all, {}, &Range::size);
  std::uint64_t fetched = 0;
  auto end = all.begin();
  while (end != all.end() && fetched + end->size <= most_warmed(cache))
    fetched += (end++)->size;
  while (end != all.begin()) {
    const Range block = *--end;
    for (std::uint64_t line = block.begin; line < block.end(); line += cache_line_size)
      asm volatile("cmpb $0, (%0)" : : "r"(line) : "cc");
  }
  return fetched;
}

}  // namespace tutti::os
