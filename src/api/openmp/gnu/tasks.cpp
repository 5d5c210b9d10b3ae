// What GCC calls for tasks.

#include <cstring>
#include <vector>

#include "api/openmp/entry.hpp"
#include "api/openmp/gnu/bounds.hpp"
#include "api/openmp/gnu/reductions.hpp"

namespace tutti::openmp::gnu {
namespace {

enum TaskFlag : unsigned {
  final_task = 1 << 1,
  has_dependences = 1 << 3,
  loop_rises = 1 << 8,
  has_grain = 1 << 9,
  may_be_deferred = 1 << 10,
  has_no_group = 1 << 11,
  has_reductions = 1 << 12,
  strict_portions = 1 << 14,
};

// A task's code and data, as the program gives them.
struct Pattern {
  void (*function)(void*);
  void* data;
  void (*copy)(void* to, void* from);  // null if the bytes can just be copied
  long size;
  long alignment;
  unsigned flags;
};

Task& task_from(Member& self, const Pattern& pattern) {
  Task& task = new_task(self, pattern.size, pattern.alignment, (pattern.flags & final_task) != 0);
  task.function = pattern.function;
  task.run = [](Task& own) { own.function(own.data); };
  if (pattern.copy != nullptr) {
    run_outside_step(self, reinterpret_cast<void*>(pattern.copy),
                     [&] { pattern.copy(task.data, pattern.data); });
  } else if (pattern.size > 0) {
    std::memcpy(task.data, pattern.data, pattern.size);
  }
  return task;
}

// The short form has the number of all and of those that write. The long one has 0, the number of
// all, of those that write, of `mutexinoutset` and of those that read; the rest are depend objects.
std::vector<Dependence> dependences_in(void* const* words) {
  const auto number = [=](int index) { return reinterpret_cast<std::size_t>(words[index]); };
  const bool is_short = number(0) != 0;
  const std::size_t count = number(is_short ? 0 : 1);
  if (count == 0) return {};
  const std::size_t writers = is_short ? number(1) : number(2) + number(3);
  const std::size_t plain = is_short ? count : writers + number(4);

  struct Object {
    const void* address;
    std::uintptr_t kind;
  };
  constexpr std::uintptr_t reads = 1;
  std::vector<Dependence> all;
  for (const void* const word : std::span(words + (is_short ? 2 : 5), count)) {
    const auto* const object = static_cast<const Object*>(word);
    all.push_back(all.size() < plain ? Dependence{word, all.size() < writers}
                                     : Dependence{object->address, object->kind != reads});
  }
  return all;
}

// The data of each task start with its bounds, and then the description of any reductions.
void run_taskloop(Member& self, const Pattern& pattern, std::uint64_t wanted, const Loop& loop) {
  const auto has = [&](TaskFlag flag) { return (pattern.flags & flag) != 0; };
  if (!has(has_no_group)) begin_group(self);
  if (has(has_reductions)) {
    std::uintptr_t* const description = static_cast<std::uintptr_t**>(pattern.data)[2];
    allocate_copies(description, self.team.size);
    add_reductions(*self.task->group, description);
  }
  const Portions portions(self, loop.count, wanted, has(has_grain), has(strict_portions));
  for (std::uint64_t index = 0; index < portions.tasks; ++index) {
    Task& task = task_from(self, pattern);
    auto* const bounds = reinterpret_cast<std::uint64_t*>(task.data);
    bounds[0] = loop.value(portions.start_of(index));
    bounds[1] = bound_at(loop, portions.start_of(index + 1));
    submit(self, task, {}, has(may_be_deferred));
  }
  if (!has(has_no_group)) end_group(self);
}

}  // namespace
}  // namespace tutti::openmp::gnu

using namespace tutti::openmp;
using namespace tutti::openmp::gnu;

// Its priority is only a hint. A program with `detach` imports omp_fulfill_event, and gets
// processes.
TUTTI_ENTRY void GOMP_task(void (*function)(void*), void* data, void (*copy)(void*, void*),
                           long size, long alignment, bool may_defer, unsigned flags,
                           void* const* dependences) {
  TUTTI_STEP;
  Task& task = task_from(self, {function, data, copy, size, alignment, flags});
  const bool depends = (flags & has_dependences) != 0;
  submit(self, task, depends ? dependences_in(dependences) : std::vector<Dependence>(), may_defer);
}

TUTTI_ENTRY void GOMP_taskloop(void (*function)(void*), void* data, void (*copy)(void*, void*),
                               long size, long alignment, unsigned flags, unsigned long wanted,
                               int /*priority*/, long start, long end, long stride) {
  TUTTI_STEP;
  run_taskloop(self, {function, data, copy, size, alignment, flags}, wanted,
               loop_of(stride > 0, start, end, stride));
}

TUTTI_ENTRY void GOMP_taskloop_ull(void (*function)(void*), void* data, void (*copy)(void*, void*),
                                   long size, long alignment, unsigned flags, unsigned long wanted,
                                   int /*priority*/, Unsigned start, Unsigned end,
                                   Unsigned stride) {
  TUTTI_STEP;
  run_taskloop(self, {function, data, copy, size, alignment, flags}, wanted,
               loop_of((flags & loop_rises) != 0, start, end, stride));
}

TUTTI_ENTRY void GOMP_taskwait() {
  TUTTI_STEP;
  await_children(self);
}

TUTTI_ENTRY void GOMP_taskwait_depend(void* const* dependences) {
  TUTTI_STEP;
  await_dependences(self, dependences_in(dependences));
}

TUTTI_ENTRY void GOMP_taskyield() {
  TUTTI_STEP;
  yield_task(self);
}

TUTTI_ENTRY void GOMP_taskgroup_start() {
  begin_group(running_member());
}

TUTTI_ENTRY void GOMP_taskgroup_end() {
  TUTTI_STEP;
  end_group(self);
}
