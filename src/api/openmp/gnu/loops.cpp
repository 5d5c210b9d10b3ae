// What GCC calls for loops and sections. Each function comes for `long` and, with "ull" in its
// name, for `unsigned long long`.

#include <cstdarg>
#include <vector>

#include "api/openmp/entry.hpp"
#include "api/openmp/gnu/bounds.hpp"
#include "api/openmp/gnu/reductions.hpp"

namespace tutti::openmp::gnu {
namespace {

// Its code for a schedule is OpenMP's, except that 0 and `auto` both stand for `runtime`.
constexpr long at_run_time = 0;

Loop scheduled(const Member& self, Loop loop, long code, std::uint64_t chunk,
               bool is_ordered = false) {
  const auto kind = static_cast<Schedule::Kind>(code & 7);
  const bool is_given = kind != at_run_time && kind != Schedule::automatic;
  loop.schedule =
      is_given ? Schedule{kind, false, chunk} : schedule_at_run_time(self, Schedule::dynamic);
  loop.is_ordered = is_ordered;
  return loop;
}

template <class Index>
bool give_chunk(Member& self, Index* first, Index* end) {
  const std::optional<Chunk> chunk = next_chunk(self);
  if (!chunk) return false;
  const Loop& loop = self.place.share->loop;
  *first = static_cast<Index>(loop.value(chunk->first));
  *end = static_cast<Index>(bound_at(loop, chunk->end));
  return true;
}

// `memory` first holds the number of zeroed bytes that the members want to have in common.
void begin_construct(Member& self, const Loop& loop, std::uintptr_t* reductions, void** memory) {
  Share& share = begin_loop(self, loop);
  if (reductions != nullptr) share_reductions(self, share, reductions);
  if (memory == nullptr) return;
  share.memory.resize(reinterpret_cast<std::size_t>(*memory) / sizeof(std::max_align_t) + 1);
  *memory = share.memory.data();
}

// Without a place for a chunk, the program divides the loop itself.
template <class Index>
bool start_loop(Member& self, const Loop& loop, Index* first, Index* end,
                std::uintptr_t* reductions = nullptr, void** memory = nullptr) {
  begin_construct(self, loop, reductions, memory);
  return first == nullptr || give_chunk(self, first, end);
}

template <class Index>
bool start_nest(Member& self, unsigned depth, const Index* extents, long code, Index chunk,
                Index* first, Index* end, std::uintptr_t* reductions = nullptr,
                void** memory = nullptr) {
  begin_nest(self, std::vector<std::uint64_t>(extents, extents + depth));
  const Loop outermost = scheduled(self, loop_of<Index>(true, 0, extents[0], 1), code, chunk);
  return start_loop(self, outermost, first, end, reductions, memory);
}

void end_construct(Member& self) {
  end_loop(self);
  end_nest(self);
}

void run_loop_region(Member& parent, void (*body)(void*), void* data, unsigned size,
                     const Loop& loop) {
  run_region(parent, body, data, static_cast<int>(size), [&](Team& team) {
    for (int number = 0; number < team.size; ++number)
      begin_loop(team.members[number], loop);
  });
}

// Sections are numbered from 1, and 0 means that none is left.
Loop loop_of_sections(unsigned count) {
  return {.start = 1, .count = count, .schedule = {Schedule::dynamic}};
}

unsigned next_section(Member& self) {
  const std::optional<Chunk> chunk = next_chunk(self);
  return chunk ? chunk->first + 1 : 0;
}

}  // namespace
}  // namespace tutti::openmp::gnu

using namespace tutti::openmp;
using namespace tutti::openmp::gnu;

// NOLINTBEGIN(bugprone-macro-parentheses)

// The parameters that describe a loop of either type, and the loop that they describe.
#define TUTTI_BOUNDS_long long start, long end, long stride
#define TUTTI_BOUNDS_Unsigned bool rises, Unsigned start, Unsigned end, Unsigned stride
#define TUTTI_LOOP_long loop_of(stride > 0, start, end, stride)
#define TUTTI_LOOP_Unsigned loop_of(rises, start, end, stride)

#define TUTTI_NEXT(name, Index)                              \
  TUTTI_ENTRY bool name##_next(Index* first, Index* limit) { \
    TUTTI_STEP;                                              \
    return give_chunk(self, first, limit);                   \
  }

#define TUTTI_LOOP(name, Index, kind, is_ordered)                                                \
  TUTTI_NEXT(name, Index)                                                                        \
  TUTTI_ENTRY bool name##_start(TUTTI_BOUNDS_##Index, Index chunk, Index* first, Index* limit) { \
    TUTTI_STEP;                                                                                  \
    return start_loop(self, scheduled(self, TUTTI_LOOP_##Index, kind, chunk, is_ordered), first, \
                      limit);                                                                    \
  }

#define TUTTI_RUNTIME_LOOP(name, Index, is_ordered)                                          \
  TUTTI_NEXT(name, Index)                                                                    \
  TUTTI_ENTRY bool name##_start(TUTTI_BOUNDS_##Index, Index* first, Index* limit) {          \
    TUTTI_STEP;                                                                              \
    return start_loop(self, scheduled(self, TUTTI_LOOP_##Index, at_run_time, 0, is_ordered), \
                      first, limit);                                                         \
  }

#define TUTTI_ANY_LOOP(name, Index, is_ordered)                                                  \
  TUTTI_ENTRY bool name##_start(TUTTI_BOUNDS_##Index, long code, Index chunk, Index* first,      \
                                Index* limit, std::uintptr_t* reductions, void** memory) {       \
    TUTTI_STEP;                                                                                  \
    return start_loop(self, scheduled(self, TUTTI_LOOP_##Index, code, chunk, is_ordered), first, \
                      limit, reductions, memory);                                                \
  }

#define TUTTI_NEST(name, Index, kind)                                                            \
  TUTTI_ENTRY bool name##_start(unsigned depth, const Index* extents, Index chunk, Index* first, \
                                Index* limit) {                                                  \
    TUTTI_STEP;                                                                                  \
    return start_nest(self, depth, extents, kind, chunk, first, limit);                          \
  }

#define TUTTI_LOOPS(prefix, Index)                                                          \
  TUTTI_LOOP(prefix##_static, Index, Schedule::fixed, false)                                \
  TUTTI_LOOP(prefix##_dynamic, Index, Schedule::dynamic, false)                             \
  TUTTI_LOOP(prefix##_guided, Index, Schedule::guided, false)                               \
  TUTTI_LOOP(prefix##_nonmonotonic_dynamic, Index, Schedule::dynamic, false)                \
  TUTTI_LOOP(prefix##_nonmonotonic_guided, Index, Schedule::guided, false)                  \
  TUTTI_LOOP(prefix##_ordered_static, Index, Schedule::fixed, true)                         \
  TUTTI_LOOP(prefix##_ordered_dynamic, Index, Schedule::dynamic, true)                      \
  TUTTI_LOOP(prefix##_ordered_guided, Index, Schedule::guided, true)                        \
  TUTTI_RUNTIME_LOOP(prefix##_runtime, Index, false)                                        \
  TUTTI_RUNTIME_LOOP(prefix##_nonmonotonic_runtime, Index, false)                           \
  TUTTI_RUNTIME_LOOP(prefix##_maybe_nonmonotonic_runtime, Index, false)                     \
  TUTTI_RUNTIME_LOOP(prefix##_ordered_runtime, Index, true)                                 \
  TUTTI_ANY_LOOP(prefix, Index, false)                                                      \
  TUTTI_ANY_LOOP(prefix##_ordered, Index, true)                                             \
  TUTTI_NEST(prefix##_doacross_static, Index, Schedule::fixed)                              \
  TUTTI_NEST(prefix##_doacross_dynamic, Index, Schedule::dynamic)                           \
  TUTTI_NEST(prefix##_doacross_guided, Index, Schedule::guided)                             \
  TUTTI_ENTRY bool prefix##_doacross_runtime_start(unsigned depth, const Index* extents,    \
                                                   Index* first, Index* limit) {            \
    TUTTI_STEP;                                                                             \
    return start_nest<Index>(self, depth, extents, at_run_time, 0, first, limit);           \
  }                                                                                         \
  TUTTI_ENTRY bool prefix##_doacross_start(unsigned depth, const Index* extents, long code, \
                                           Index chunk, Index* first, Index* limit,         \
                                           std::uintptr_t* reductions, void** memory) {     \
    TUTTI_STEP;                                                                             \
    return start_nest(self, depth, extents, code, chunk, first, limit, reductions, memory); \
  }

#define TUTTI_LOOP_REGION(name, kind)                                                        \
  TUTTI_ENTRY void GOMP_parallel_loop_##name(void (*body)(void*), void* data, unsigned size, \
                                             TUTTI_BOUNDS_long, long chunk) {                \
    TUTTI_STEP;                                                                              \
    run_loop_region(self, body, data, size, scheduled(self, TUTTI_LOOP_long, kind, chunk));  \
  }

TUTTI_LOOPS(GOMP_loop, long)
TUTTI_LOOPS(GOMP_loop_ull, Unsigned)

// The flags that follow are left out. With `runtime` they are in the chunk's place.
TUTTI_LOOP_REGION(static, Schedule::fixed)
TUTTI_LOOP_REGION(dynamic, Schedule::dynamic)
TUTTI_LOOP_REGION(guided, Schedule::guided)
TUTTI_LOOP_REGION(nonmonotonic_dynamic, Schedule::dynamic)
TUTTI_LOOP_REGION(nonmonotonic_guided, Schedule::guided)
TUTTI_LOOP_REGION(runtime, at_run_time)
TUTTI_LOOP_REGION(nonmonotonic_runtime, at_run_time)
TUTTI_LOOP_REGION(maybe_nonmonotonic_runtime, at_run_time)

// NOLINTEND(bugprone-macro-parentheses)

TUTTI_ENTRY void GOMP_loop_end_nowait() {
  end_construct(running_member());
}

// The result says whether the region is cancelled.
TUTTI_ENTRY bool GOMP_loop_end() {
  TUTTI_STEP;
  end_construct(self);
  barrier(self);
  return false;
}

TUTTI_ALIAS(GOMP_loop_end_cancel, GOMP_loop_end);
TUTTI_ALIAS(GOMP_sections_end, GOMP_loop_end);
TUTTI_ALIAS(GOMP_sections_end_cancel, GOMP_loop_end);
TUTTI_ALIAS(GOMP_sections_end_nowait, GOMP_loop_end_nowait);

TUTTI_ENTRY void GOMP_ordered_start() {
  TUTTI_STEP;
  begin_ordered(self);
}

TUTTI_ENTRY void GOMP_ordered_end() {
  TUTTI_STEP;
  end_ordered(self);
}

TUTTI_ENTRY void GOMP_doacross_post(const std::uint64_t* iteration) {
  TUTTI_STEP;
  post_iteration(self, {iteration, self.place.nest->extents.size()});
}

TUTTI_ENTRY void GOMP_doacross_wait(std::uint64_t outermost, ...) {
  TUTTI_STEP;
  std::vector iteration{outermost};
  std::va_list others;
  va_start(others, outermost);
  while (iteration.size() < self.place.nest->extents.size())
    iteration.push_back(va_arg(others, std::uint64_t));
  va_end(others);
  await_iteration(self, iteration);
}

TUTTI_ALIAS(GOMP_doacross_ull_post, GOMP_doacross_post);
TUTTI_ALIAS(GOMP_doacross_ull_wait, GOMP_doacross_wait);

TUTTI_ENTRY void GOMP_parallel_sections(void (*body)(void*), void* data, unsigned size,
                                        unsigned count, unsigned /*flags*/) {
  TUTTI_STEP;
  run_loop_region(self, body, data, size, loop_of_sections(count));
}

TUTTI_ENTRY unsigned GOMP_sections2_start(unsigned count, std::uintptr_t* reductions,
                                          void** memory) {
  TUTTI_STEP;
  begin_construct(self, loop_of_sections(count), reductions, memory);
  return next_section(self);
}

TUTTI_ENTRY unsigned GOMP_sections_start(unsigned count) {
  TUTTI_STEP;
  begin_loop(self, loop_of_sections(count));
  return next_section(self);
}

TUTTI_ENTRY unsigned GOMP_sections_next() {
  TUTTI_STEP;
  return next_section(self);
}
