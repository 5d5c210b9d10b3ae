#include "os/fibers/thread_stack.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "base/input_error.hpp"

namespace tutti::os {
namespace {

// Linux hands out nothing here, so the gaps between the stacks are guards that cost no mapping.
constexpr Range thread_zone{0x1900'0000'0000, 0x0700'0000'0000};
constexpr std::uint64_t thread_gap = 31 * huge_page_size;

struct StackPool {
  std::uint64_t next = thread_zone.begin;
  std::map<std::uint64_t, std::vector<std::uint64_t>> idle_by_size;
};

// It outlives the ranks' threads.
StackPool& stack_pool() {
  static auto* const pool = new StackPool;
  return *pool;
}

}  // namespace

ThreadStack::ThreadStack(std::size_t size)
    : range_{0, round_up(std::min(size, thread_zone.size), page_size)} {
  StackPool& pool = stack_pool();
  if (auto& idle = pool.idle_by_size[range_.size]; !idle.empty()) {
    range_.begin = idle.back();
    idle.pop_back();
    return;
  }
  range_.begin = pool.next + thread_gap;
  if (!thread_zone.holds(range_.end()) || !map_pages(range_.begin, range_.size)) {
    throw InputError(
        "there is no room for another thread's stack of {} KiB; use fewer ranks or threads, or "
        "raise `ulimit -v` or vm.max_map_count",
        size >> 10);
  }
  pool.next = range_.end();
}

ThreadStack::~ThreadStack() {
  stack_pool().idle_by_size[range_.size].push_back(range_.begin);
}

}  // namespace tutti::os
