// What Clang calls for tasks.

#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

#include "api/openmp/entry.hpp"
#include "api/openmp/llvm/arguments.hpp"
#include "api/openmp/llvm/bounds.hpp"
#include "api/openmp/memory.hpp"

namespace tutti::openmp::llvm {
namespace {

constexpr std::size_t task_alignment = 64;

// The start of a task's data. Its private variables follow, and then the pointers to shared ones.
struct TaskHead {
  using Routine = std::int32_t (*)(ThreadId, TaskHead*);

  std::byte* shared;
  Routine routine;
  std::int32_t part;
  Routine destroy;
};

TaskHead& head_of(const Task& task) {
  return *reinterpret_cast<TaskHead*>(task.data);
}

// An untied task submits itself again at each point where it may pause, and then returns.
void finish_parts(Task& task) {
  while (std::exchange(task.has_another_part, false))
    head_of(task).routine(0, &head_of(task));
  if (task.destroys_data) head_of(task).destroy(0, &head_of(task));
}

Task& new_llvm_task(Member& self, std::size_t size, bool is_final, bool destroys_data,
                    TaskHead::Routine routine) {
  Task& task = new_task(self, size, task_alignment, is_final);
  task.destroys_data = destroys_data;
  task.function = reinterpret_cast<void (*)(void*)>(reinterpret_cast<void*>(routine));
  task.run = [](Task& own) {
    own.has_another_part = true;
    finish_parts(own);
  };
  return task;
}

struct Access {
  const void* address;
  std::size_t size;
  std::uint8_t flags;
};

std::vector<Dependence> dependences_of(std::span<const Access> first,
                                       std::span<const Access> more) {
  constexpr std::uint8_t reads = 1;
  constexpr std::uint8_t all_memory = 0x80;
  std::vector<Dependence> all;
  for (const std::span<const Access> list : {first, more}) {
    for (const Access& access : list)
      all.push_back(
          {(access.flags & all_memory) != 0 ? nullptr : access.address, access.flags != reads});
  }
  return all;
}

struct ReductionInput {
  void* shared;
  void* original;
  std::size_t size;
  void (*initialise)(void* copy, void* original);
  void (*destroy)(void* copy);
  void (*combine)(void* shared, void* copy);
  std::uint32_t flags;
};

void* add_reductions(const Member& self, std::span<const ReductionInput> inputs) {
  for (const ReductionInput& input : inputs) {
    const std::size_t stride = (input.size / task_alignment + 1) * task_alignment;
    void* const copies = allocate(stride * self.team.size, task_alignment);
    if (copies == nullptr) throw std::bad_alloc();
    const Reduction reduction{
        input.shared,
        input.original != nullptr ? input.original : input.shared,
        static_cast<std::byte*>(std::memset(copies, 0, stride * self.team.size)),
        stride,
        input.combine,
        input.destroy};
    for (int number = 0; number < self.team.size && input.initialise != nullptr; ++number)
      input.initialise(reduction.copy_for(number), reduction.original);
    self.task->group->reductions.push_back(reduction);
  }
  return self.task->group;
}

void end_group_and_combine(const void* site) {
  std::vector<Reduction> reductions;
  {
    const Call call(site);
    reductions = std::move(end_group(call.self)->reductions);
  }
  for (const Reduction& reduction : reductions) {
    for (int number = 0; number < running_member().team.size; ++number) {
      reduction.combine(reduction.shared, reduction.copy_for(number));
      if (reduction.destroy != nullptr) reduction.destroy(reduction.copy_for(number));
    }
    std::free(reduction.copies);
  }
}

// The bounds lie within the pattern's data. `complete` constructs a copy's private variables.
struct Taskloop {
  Task& pattern;
  std::int64_t* first;
  std::int64_t* last;
  void (*complete)(TaskHead* copy, TaskHead* pattern, std::int32_t has_last);

  Task& copy_for(Member& self, const Loop& loop, Chunk chunk) const {
    Task& task = new_llvm_task(self, pattern.size, pattern.is_final, pattern.destroys_data,
                               head_of(pattern).routine);
    std::memcpy(task.data, pattern.data, pattern.size);
    const auto in_copy = [&]<class T>(T* address) {
      return reinterpret_cast<T*>(task.data +
                                  (reinterpret_cast<std::byte*>(address) - pattern.data));
    };
    if (head_of(task).shared != nullptr) head_of(task).shared = in_copy(head_of(task).shared);
    *in_copy(first) = static_cast<std::int64_t>(loop.value(chunk.first));
    *in_copy(last) = static_cast<std::int64_t>(loop.value(chunk.end - 1));
    if (complete == nullptr) return task;
    run_outside_step(self, reinterpret_cast<void*>(complete), [&] {
      complete(&head_of(task), &head_of(pattern), chunk.end == loop.count ? 1 : 0);
    });
    return task;
  }
};

}  // namespace
}  // namespace tutti::openmp::llvm

using namespace tutti::openmp;
using namespace tutti::openmp::llvm;

TUTTI_ENTRY TaskHead* __kmpc_omp_task_alloc(Source, ThreadId, std::int32_t flags, std::size_t size,
                                            std::size_t size_of_shared, TaskHead::Routine routine) {
  constexpr std::int32_t is_final = 2;
  constexpr std::int32_t has_destructors = 8;
  size = (size + alignof(void*) - 1) / alignof(void*) * alignof(void*);
  const Task& task = new_llvm_task(running_member(), size + size_of_shared, (flags & is_final) != 0,
                                   (flags & has_destructors) != 0, routine);
  TaskHead& head = head_of(task);
  head.shared = size_of_shared > 0 ? task.data + size : nullptr;
  head.routine = routine;
  head.part = 0;
  return &head;
}

TUTTI_ENTRY std::int32_t __kmpc_omp_task(Source, ThreadId, TaskHead* head) {
  TUTTI_STEP;
  Task& task = task_with(head);
  if (&task == self.task)
    task.has_another_part = true;
  else
    submit(self, task, {}, true);
  return 0;
}

TUTTI_ENTRY std::int32_t __kmpc_omp_task_with_deps(Source, ThreadId, TaskHead* head,
                                                   std::uint32_t count, const Access* accesses,
                                                   std::uint32_t more_count, const Access* more) {
  TUTTI_STEP;
  submit(self, task_with(head), dependences_of({accesses, count}, {more, more_count}), true);
  return 0;
}

TUTTI_ENTRY void __kmpc_omp_wait_deps(Source, ThreadId, std::uint32_t count, const Access* accesses,
                                      std::uint32_t more_count, const Access* more) {
  TUTTI_STEP;
  await_dependences(self, dependences_of({accesses, count}, {more, more_count}));
}

// It has one more argument, which allows the caller not to wait.
TUTTI_ALIAS(__kmpc_omp_taskwait_deps_51, __kmpc_omp_wait_deps);

TUTTI_ENTRY void __kmpc_omp_task_begin_if0(Source, ThreadId, TaskHead* head) {
  enter_task(running_member(), task_with(head));
}

TUTTI_ENTRY void __kmpc_omp_task_complete_if0(Source, ThreadId, TaskHead* head) {
  finish_parts(task_with(head));
  leave_task(running_member());
}

TUTTI_ENTRY std::int32_t __kmpc_omp_reg_task_with_affinity(Source, ThreadId, TaskHead* /*head*/) {
  return 0;
}

TUTTI_ENTRY std::int32_t __kmpc_omp_taskwait(Source, ThreadId) {
  TUTTI_STEP;
  await_children(self);
  return 0;
}

TUTTI_ENTRY std::int32_t __kmpc_omp_taskyield(Source, ThreadId, int /*is_last_part*/) {
  TUTTI_STEP;
  yield_task(self);
  return 0;
}

TUTTI_ENTRY void __kmpc_taskgroup(Source, ThreadId) {
  begin_group(running_member());
}

TUTTI_ENTRY void __kmpc_end_taskgroup(Source, ThreadId) {
  end_group_and_combine(__builtin_return_address(0));
}

// `clause` is 1 for grainsize, 2 for num_tasks, and otherwise 0.
TUTTI_ENTRY void __kmpc_taskloop_5(Source, ThreadId, TaskHead* head, int may_defer,
                                   std::int64_t* first, std::int64_t* last, std::int64_t stride,
                                   int has_no_group, int clause, std::uint64_t wanted,
                                   int is_strict, decltype(Taskloop::complete) complete) {
  TUTTI_STEP;
  const Taskloop taskloop{task_with(head), first, last, complete};
  const Loop loop = llvm::loop_of(*first, *last, stride);
  const Portions portions(self, loop.count, clause != 0 ? wanted : 0, clause == 1, is_strict != 0);
  if (has_no_group == 0) begin_group(self);
  for (std::uint64_t index = 0; index < portions.tasks; ++index) {
    const Chunk chunk{portions.start_of(index), portions.start_of(index + 1)};
    submit(self, taskloop.copy_for(self, loop, chunk), {}, may_defer != 0);
  }
  run_outside_step(self, nullptr, [&] { finish_parts(taskloop.pattern); });
  discard(taskloop.pattern);
  if (has_no_group == 0) end_group(self);
}

TUTTI_ENTRY void __kmpc_taskloop(Source source, ThreadId thread, TaskHead* head, int may_defer,
                                 std::int64_t* first, std::int64_t* last, std::int64_t stride,
                                 int has_no_group, int clause, std::uint64_t wanted,
                                 decltype(Taskloop::complete) complete) {
  __kmpc_taskloop_5(source, thread, head, may_defer, first, last, stride, has_no_group, clause,
                    wanted, 0, complete);
}

TUTTI_ENTRY void* __kmpc_taskred_init(ThreadId, std::uint32_t count, const ReductionInput* inputs) {
  return add_reductions(running_member(), {inputs, count});
}

// The tasks of each member reduce into that member's own variables.
TUTTI_ENTRY void* __kmpc_taskred_modifier_init(Source, ThreadId, int /*is_shared*/,
                                               std::uint32_t count, const ReductionInput* inputs) {
  begin_group(running_member());
  return add_reductions(running_member(), {inputs, count});
}

TUTTI_ENTRY void __kmpc_task_reduction_modifier_fini(Source, ThreadId, int /*is_shared*/) {
  end_group_and_combine(__builtin_return_address(0));
}

TUTTI_ENTRY void* __kmpc_task_reduction_get_th_data(ThreadId, void* /*group*/, void* variable) {
  const Member& self = running_member();
  return find_reduction(self, variable)->copy_for(self.number);
}
