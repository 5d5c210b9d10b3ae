#include "os/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "os/memory.hpp"

extern "C" void* __libc_malloc(std::size_t size);
extern "C" void* __libc_calloc(std::size_t count, std::size_t size);

namespace tutti::os {
namespace {

// A small run ends before it has used this much, and never pays for clearing a huge page.
constexpr std::uint64_t small_pages_first = 2 << 20;

// Huge pages may make about this much resident for nothing before they are given up.
constexpr std::uint64_t tolerated_waste = 512 << 20;

constexpr std::uint64_t far_ahead = 16 << 20;

constexpr std::size_t large_block = 128 << 10;
constexpr int default_mmap_max = 65536;

// The part of the heap that is on huge pages. Its use is reviewed each time that it has doubled.
constinit Range huge_part;
constinit std::atomic<std::uint64_t> next_review = tolerated_waste;

// The highest block so far, and the end of the huge pages that have been faulted in for later ones.
constinit std::atomic<std::uint64_t> frontier = 0;
constinit std::atomic<std::uint64_t> ready_until = 0;

// Judged from a sample of pages: resident, but still zero.
bool is_mostly_wasted(Range range) {
  constexpr int samples = 251;  // a prime, so as not to keep step with the blocks
  int resident = 0;
  int used = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const std::uint64_t page = round_down(range.begin + range.size / samples * sample, page_size);
    unsigned char status = 0;
    if (mincore(at_address(page), page_size, &status) != 0 || (status & 1) == 0) continue;
    ++resident;
    if (!is_zero_page(page)) ++used;
  }
  return range.size / samples * resident > tolerated_waste / 2 && used < resident / 3;
}

void review_huge_pages(std::uint64_t newest_block) {
  const Range so_far{huge_part.begin, round_down(newest_block - huge_part.begin, huge_page_size)};
  if (!is_mostly_wasted(so_far)) return;
  madvise(at_address(so_far.end()), huge_part.end() - so_far.end(), MADV_NOHUGEPAGE);
  huge_part = so_far;
}

// Linux counts all of the heap as committed, so its unused pages are replaced by some that it does
// not count.
bool put_on_huge_pages(Range unused) {
  constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  void* const start = at_address(unused.begin);
  return mmap(start, unused.size, PROT_READ | PROT_WRITE, flags, -1, 0) == start &&
         madvise(start, unused.size, MADV_HUGEPAGE) == 0;
}

// The first that is not ready yet, or 0.
std::uint64_t next_page_within(std::uint64_t distance) {
  const std::uint64_t first = round_up(frontier + 1, huge_page_size);
  const std::uint64_t next = std::max(first, ready_until.load());
  return frontier != 0 && next < first + distance && huge_part.holds(next) ? next : 0;
}

bool fault_next_page(std::uint64_t distance) {
  const std::uint64_t next = next_page_within(distance);
  if (next == 0) return false;
  ready_until = next + huge_page_size;
  constexpr int populate_for_writing = 23;  // from Linux 5.14 on
  const int error = errno;
  madvise(at_address(next), page_size, populate_for_writing);
  errno = error;
  return true;
}

}  // namespace

void prepare_heap() {
  heap_is_prepared = true;
  mallopt(M_TRIM_THRESHOLD, -1);
  mallopt(M_TOP_PAD, 1 << 20);
  mallopt(M_MMAP_THRESHOLD, smallest_mapped_block);
  if (commits_all_mappings()) return;

  // What the heap gains later would not inherit the advice, so it is grown now, in one step.
  const std::uint64_t size = std::min(available_memory() / 2, address_space_limit() / 8);
  mallopt(M_MMAP_MAX, 0);
  void* const block = __libc_malloc(size);
  const std::uint64_t begin = round_up(address_of(block) + small_pages_first, huge_page_size);
  const std::uint64_t end = round_down(address_of(block) + size, huge_page_size);
  if (block != nullptr && begin < end && put_on_huge_pages({begin, end - begin}))
    huge_part = {begin, end - begin};
  std::free(block);
  mallopt(M_MMAP_MAX, default_mmap_max);
}

void* reviewed(void* block) {
  const std::uint64_t address = address_of(block);
  if (address <= frontier || !huge_part.holds(address)) return block;
  frontier.store(address, std::memory_order_relaxed);
  const std::uint64_t used = address - huge_part.begin;
  if (std::uint64_t due = next_review;
      used >= due && next_review.compare_exchange_strong(due, 2 * used))
    review_huge_pages(address);
  return block;
}

void* allocate(std::size_t size) {
  return reviewed(__libc_malloc(size));
}

void fault_heap_ahead() {
  fault_next_page(huge_page_size);
}

bool is_heap_short_of_pages() {
  return frontier > huge_part.begin + far_ahead && next_page_within(far_ahead / 2) != 0;
}

bool fault_heap_far_ahead() {
  return fault_next_page(far_ahead);
}

void* allocate_zeroed(std::size_t count, std::size_t size) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes < large_block)
    return __libc_calloc(count, size);
  void* const block = allocate(bytes);
  if (block == nullptr) return nullptr;

  // Whole pages are dropped, and come back as zeros. Dropping part of a huge one would split it.
  const Range range{address_of(block), bytes};
  const std::uint64_t unit = huge_part.holds(range.begin) ? huge_page_size : page_size;
  const std::uint64_t begin = round_up(range.begin, unit);
  const std::uint64_t end = round_down(range.end(), unit);
  if (begin >= end || madvise(at_address(begin), end - begin, MADV_DONTNEED) != 0)
    return std::memset(block, 0, bytes);
  std::memset(block, 0, begin - range.begin);
  std::memset(at_address(end), 0, range.end() - end);
  return block;
}

}  // namespace tutti::os
