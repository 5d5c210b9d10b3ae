// What Clang calls for loops and sections. A bound is the last value, and not the one after it.

#include <algorithm>
#include <type_traits>
#include <vector>

#include "api/openmp/entry.hpp"
#include "api/openmp/llvm/arguments.hpp"
#include "api/openmp/llvm/bounds.hpp"

namespace tutti::openmp::llvm {
namespace {

enum ScheduleCode {
  static_with_chunk = 33,
  dynamic_code = 35,
  guided_code = 36,
  runtime_code = 37,
  guided_for_simd = 46,
  runtime_for_simd = 47,
  first_ordered = 64,  // from here on, the same again
};

constexpr int without_modifiers(int code) {
  return code & 0xff;
}

Schedule schedule_of(const Member& self, int code, std::int64_t chunk) {
  const auto size = static_cast<std::uint64_t>(std::max<std::int64_t>(chunk, 1));
  if (code == static_with_chunk) return {Schedule::fixed, false, size};
  if (code == dynamic_code) return {Schedule::dynamic, false, size};
  if (code == guided_code || code == guided_for_simd) return {Schedule::guided, false, size};
  if (code == runtime_code || code == runtime_for_simd)
    return schedule_at_run_time(self, Schedule::fixed);
  return {Schedule::fixed};
}

// The program finds its further chunks itself, by adding `step` to both bounds.
template <class Index, class Stride = std::make_signed_t<Index>>
void divide_statically(int code, std::int32_t* has_last, Index* first, Index* last, Stride* step,
                       Stride stride, Stride chunk_size) {
  const Member& self = running_member();
  const Loop loop = loop_of(*first, *last, stride);
  Chunk chunk = even_chunk(loop.count, self.number, self.team.size);
  std::uint64_t between_chunks = loop.count;
  *has_last = chunk.first < chunk.end && chunk.end == loop.count ? 1 : 0;
  if (loop.count == 0) return;
  if (without_modifiers(code) == static_with_chunk) {
    const std::uint64_t size = std::min<std::uint64_t>(std::max<Stride>(chunk_size, 1), loop.count);
    const std::uint64_t chunks = (loop.count - 1) / size + 1;
    const std::uint64_t own = self.number;
    chunk = own < chunks ? Chunk{own * size, (own + 1) * size} : Chunk{loop.count, loop.count};
    between_chunks = size * std::min<std::uint64_t>(chunks, self.team.size);
    *has_last = (chunks - 1) % self.team.size == own ? 1 : 0;
  }
  *first = static_cast<Index>(loop.value(chunk.first));
  *last = static_cast<Index>(loop.value(chunk.end - 1));
  *step = static_cast<Stride>(between_chunks * loop.stride);
}

void begin_dispatch(Member& self, Loop loop, int code, std::int64_t chunk) {
  code = without_modifiers(code);
  loop.is_ordered = code >= first_ordered;
  loop.schedule = schedule_of(self, loop.is_ordered ? code - first_ordered / 2 : code, chunk);
  loop.guided_shares = 2;
  begin_loop(self, loop);
}

template <class Index, class Stride>
int dispatch(Member& self, std::int32_t* has_last, Index* first, Index* last, Stride* stride) {
  const std::optional<Chunk> chunk = next_chunk(self);
  if (!chunk) {
    end_loop(self);
    return 0;
  }
  const Loop& loop = self.place.share->loop;
  *first = static_cast<Index>(loop.value(chunk->first));
  *last = static_cast<Index>(loop.value(chunk->end - 1));
  if (has_last != nullptr) *has_last = chunk->end == loop.count ? 1 : 0;
  if (stride != nullptr) *stride = static_cast<Stride>(loop.stride);
  return 1;
}

// Clang's loops of a nest all go up from 0 in steps of 1.
struct Dimension {
  std::int64_t first;
  std::uint64_t last;
  std::int64_t stride;
};

}  // namespace
}  // namespace tutti::openmp::llvm

using namespace tutti::openmp;
using namespace tutti::openmp::llvm;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TUTTI_LOOPS_OF(suffix, Index, Stride)                                                      \
  TUTTI_ENTRY void __kmpc_for_static_init_##suffix(                                                \
      Source, ThreadId, int code, std::int32_t* has_last, Index* first, Index* last, Stride* step, \
      Stride stride, Stride chunk) {                                                               \
    divide_statically(code, has_last, first, last, step, stride, chunk);                           \
  }                                                                                                \
  TUTTI_ENTRY void __kmpc_dispatch_init_##suffix(Source, ThreadId, int code, Index first,          \
                                                 Index last, Stride stride, Stride chunk) {        \
    begin_dispatch(running_member(), llvm::loop_of(first, last, stride), code, chunk);             \
  }                                                                                                \
  TUTTI_ENTRY int __kmpc_dispatch_next_##suffix(Source, ThreadId, std::int32_t* has_last,          \
                                                Index* first, Index* last, Stride* stride) {       \
    TUTTI_STEP;                                                                                    \
    return dispatch(self, has_last, first, last, stride);                                          \
  }                                                                                                \
  TUTTI_ENTRY void __kmpc_dispatch_fini_##suffix(Source, ThreadId) {}
// NOLINTEND(bugprone-macro-parentheses)

TUTTI_LOOPS_OF(4, std::int32_t, std::int32_t)
TUTTI_LOOPS_OF(4u, std::uint32_t, std::int32_t)
TUTTI_LOOPS_OF(8, std::int64_t, std::int64_t)
TUTTI_LOOPS_OF(8u, std::uint64_t, std::int64_t)

TUTTI_ENTRY void __kmpc_for_static_fini(Source, ThreadId) {}
TUTTI_ENTRY void __kmpc_dispatch_deinit(Source, ThreadId) {}

TUTTI_ENTRY void __kmpc_ordered(Source, ThreadId) {
  TUTTI_STEP;
  begin_ordered(self);
}

TUTTI_ENTRY void __kmpc_end_ordered(Source, ThreadId) {
  TUTTI_STEP;
  end_ordered(self);
}

// Clang gives the number of iterations in place of the last.
TUTTI_ENTRY void __kmpc_doacross_init(Source, ThreadId, int depth, const Dimension* dimensions) {
  std::vector<std::uint64_t> extents;
  for (const Dimension& dimension : std::span(dimensions, depth))
    extents.push_back(dimension.last);
  begin_nest(running_member(), extents);
}

TUTTI_ENTRY void __kmpc_doacross_post(Source, ThreadId, const std::uint64_t* iteration) {
  TUTTI_STEP;
  post_iteration(self, {iteration, self.place.nest->extents.size()});
}

TUTTI_ENTRY void __kmpc_doacross_wait(Source, ThreadId, const std::uint64_t* iteration) {
  TUTTI_STEP;
  await_iteration(self, {iteration, self.place.nest->extents.size()});
}

TUTTI_ENTRY void __kmpc_doacross_fini(Source, ThreadId) {
  end_nest(running_member());
}
