#pragma once

#include <malloc.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

#include "os/memory.hpp"
#include "os/workers/whereabouts.hpp"

extern "C" void* __libc_malloc(std::size_t size);
extern "C" void __libc_free(void* block);

namespace tutti::os {

// For the records of the replaced malloc, which must not call itself.
template <class T>
struct PlainAllocator {
  using value_type = T;

  PlainAllocator() = default;
  template <class Other>
  explicit PlainAllocator(const PlainAllocator<Other>& /*other*/) {}
  bool operator==(const PlainAllocator&) const = default;

  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
  T* allocate(std::size_t count) { return static_cast<T*>(__libc_malloc(count * sizeof(T))); }
  void deallocate(T* block, std::size_t /*count*/) { __libc_free(block); }
};

// Where a rank keeps its data: the large blocks that its program has allocated, and the
// executable's variables. It stays in place while it has blocks.
class RankMemory {
 public:
  using Ranges = std::vector<Range, PlainAllocator<Range>>;

  static constexpr std::size_t smallest_block = 2 << 10;

  // Blocks are this rank's from now on, or nobody's.
  static void set_running(RankMemory* memory) { running_.store(memory, std::memory_order_relaxed); }

  // Nothing is noted before this.
  static void begin_noting();

  // Between bursts: the table of all ranks' blocks grows now, so that no rank is timed for that.
  static void make_room();

  // For malloc and its kin, in any thread. The first gives `block` back.
  static void* note_allocation(void* block, std::size_t size) {
    if (size >= smallest_block && block != nullptr) {
      RankMemory* const memory =
          is_away() ? tutti_whereabouts.memory : running_.load(std::memory_order_relaxed);
      if (memory != nullptr) memory->add({address_of(block), size});
    }
    return block;
  }
  static void note_release(void* block) {
    if (is_noting_ && malloc_usable_size(block) >= smallest_block) remove(address_of(block));
  }

  // The blocks that overlap the range are no longer the program's plain data.
  static void forget(Range range);

  std::uint64_t bytes() const { return block_bytes_ + variable_bytes_; }

  // What a cache of this size would hold if the rank had it to itself: all of the data if they fit,
  // and otherwise a few small blocks.
  std::uint64_t most_warmed(std::uint64_t cache) const {
    return bytes() <= cache ? bytes() : cache / 16;
  }

  // These are for the running rank. The second has those that `warm` would fetch.
  Ranges ranges() const;
  Ranges worth_warming(std::uint64_t cache) const;
  std::uint64_t warm(std::uint64_t cache) const;  // gives the bytes

  // Any thread may, if none of them can be unmapped meanwhile.
  static std::uint64_t fetch(const Ranges& ranges);

 private:
  void add(Range block);
  static void remove(std::uint64_t address);

  static inline constinit std::atomic<RankMemory*> running_ = nullptr;
  static inline constinit bool is_noting_ = false;
  static inline constinit std::uint64_t variable_bytes_ = 0;

  Ranges blocks_;
  std::uint64_t block_bytes_ = 0;
};

}  // namespace tutti::os
