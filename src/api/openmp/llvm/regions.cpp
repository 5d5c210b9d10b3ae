// What Clang calls for regions, and for their members to wait for each other.

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "api/openmp/entry.hpp"
#include "api/openmp/llvm/arguments.hpp"
#include "api/openmp/locks.hpp"
#include "api/openmp/memory.hpp"

namespace tutti::openmp::llvm {
namespace {

constexpr std::size_t in_registers = 4;
constexpr std::size_t most_arguments = 4096;

// A region's code takes the thread's id and number, and then a word for each variable that it uses.
struct Outlined {
  void (*function)();
  std::span<void* const> arguments;
};

// A large structure is passed on the stack, just where further arguments would be.
template <std::size_t room>
void call_with(const Outlined& outlined) {
  struct {
    std::array<void*, in_registers> first;
    std::array<void*, room - in_registers> rest;
  } words{};
  std::ranges::copy(outlined.arguments, reinterpret_cast<void**>(&words));
  std::int32_t number = running_member().number;
  using Function =
      void(std::int32_t*, std::int32_t*, void*, void*, void*, void*, decltype(words.rest));
  const auto [a, b, c, d] = words.first;
  reinterpret_cast<Function*>(outlined.function)(&number, &number, a, b, c, d, words.rest);
}

void call_outlined(void* region) {
  const Outlined& outlined = *static_cast<Outlined*>(region);
  if (outlined.arguments.size() <= 16) return call_with<16>(outlined);
  if (outlined.arguments.size() <= 128) return call_with<128>(outlined);
  call_with<most_arguments>(outlined);
}

int take_team_size(const Member& self) {
  return std::exchange(worker_of(self.threading()).next_team_size, 0);
}

void run_outlined(Member& self, Outlined outlined, int size) {
  run_region(self, call_outlined, &outlined, size,
             [&](Team& team) { team.code = reinterpret_cast<void*>(outlined.function); });
}

}  // namespace
}  // namespace tutti::openmp::llvm

using namespace tutti::openmp;
using namespace tutti::openmp::llvm;

TUTTI_ENTRY void __kmpc_begin(Source, std::int32_t /*flags*/) {}
TUTTI_ENTRY void __kmpc_end(Source) {}

TUTTI_ENTRY ThreadId __kmpc_global_thread_num(Source) {
  return running_member().number;
}

TUTTI_ENTRY void __kmpc_push_num_threads(Source, ThreadId, std::int32_t size) {
  worker_of(*tutti_threading()).next_team_size = size;
}

TUTTI_ENTRY void __kmpc_push_proc_bind(Source, ThreadId, int /*binding*/) {}

TUTTI_ENTRY void __kmpc_fork_call(Source, std::int32_t count, void (*function)(), ...) {
  if (std::cmp_greater(count, most_arguments)) {
    std::fprintf(stderr,
                 "tutti: a region uses more than %zu variables; run the program with '--ranks-as "
                 "processes'\n",
                 most_arguments);
    std::exit(2);
  }
  TUTTI_STEP;
  std::vector<void*> arguments(count);
  std::va_list list;
  va_start(list, function);
  for (void*& argument : arguments)
    argument = va_arg(list, void*);
  va_end(list);
  run_outlined(self, {function, arguments}, take_team_size(self));
}

TUTTI_ENTRY void __kmpc_fork_call_if(Source, std::int32_t /*count*/, void (*function)(),
                                     std::int32_t is_parallel, void* argument) {
  TUTTI_STEP;
  const int size = take_team_size(self);
  run_outlined(self, {function, {&argument, 1}}, is_parallel != 0 ? size : 1);
}

TUTTI_ENTRY void __kmpc_serialized_parallel(Source, ThreadId) {
  TUTTI_STEP;
  take_team_size(self);
  begin_region(self, nullptr, nullptr, 1);
}

TUTTI_ENTRY void __kmpc_end_serialized_parallel(Source, ThreadId) {
  TUTTI_STEP;
  end_region(self);
}

TUTTI_ENTRY void __kmpc_barrier(Source, ThreadId) {
  TUTTI_STEP;
  barrier(self);
}

// Nothing is ever cancelled, since a run with OMP_CANCELLATION=true gets processes.
TUTTI_ENTRY std::int32_t __kmpc_cancel_barrier(Source, ThreadId) {
  TUTTI_STEP;
  barrier(self);
  return 0;
}

TUTTI_ENTRY std::int32_t __kmpc_cancel(Source, ThreadId, std::int32_t /*construct*/) {
  return 0;
}

TUTTI_ENTRY std::int32_t __kmpc_cancellationpoint(Source, ThreadId, std::int32_t /*construct*/) {
  return 0;
}

// One thread runs at a time, so each sees all that the others have written.
TUTTI_ENTRY void __kmpc_flush(Source) {}

TUTTI_ENTRY std::int32_t __kmpc_master(Source, ThreadId) {
  return running_member().number == 0 ? 1 : 0;
}

TUTTI_ENTRY std::int32_t __kmpc_masked(Source, ThreadId, std::int32_t number) {
  return running_member().number == number ? 1 : 0;
}

TUTTI_ENTRY std::int32_t __kmpc_single(Source, ThreadId) {
  TUTTI_STEP;
  return take_single(self) ? 1 : 0;
}

TUTTI_ENTRY void __kmpc_end_master(Source, ThreadId) {}
TUTTI_ENTRY void __kmpc_end_masked(Source, ThreadId) {}
TUTTI_ENTRY void __kmpc_end_single(Source, ThreadId) {}

TUTTI_ENTRY void __kmpc_copyprivate(Source, ThreadId, std::size_t /*size*/, void* data,
                                    void (*copy)(void* to, void* from), std::int32_t has_run) {
  TUTTI_STEP;
  if (has_run != 0) self.team.copied = data;
  barrier(self);
  if (has_run == 0)
    run_outside_step(self, reinterpret_cast<void*>(copy), [&] { copy(data, self.team.copied); });
  barrier(self);
}

TUTTI_ENTRY void __kmpc_critical(Source, ThreadId, Lock* name) {
  TUTTI_STEP;
  set_lock(self, *name);
}

TUTTI_ENTRY void __kmpc_end_critical(Source, ThreadId, Lock* name) {
  TUTTI_STEP;
  unset_lock(self, *name);
}

TUTTI_ALIAS(__kmpc_critical_with_hint, __kmpc_critical);

// The result says that the member is to add its values to the shared ones itself.
TUTTI_ENTRY std::int32_t __kmpc_reduce(Source, ThreadId, std::int32_t /*count*/,
                                       std::size_t /*size*/, void* /*data*/, void* /*combine*/,
                                       Lock* name) {
  TUTTI_STEP;
  set_lock(self, *name);
  return 1;
}

TUTTI_ENTRY void __kmpc_end_reduce(Source, ThreadId, Lock* name) {
  TUTTI_STEP;
  unset_lock(self, *name);
  barrier(self);
}

TUTTI_ALIAS(__kmpc_reduce_nowait, __kmpc_reduce);
TUTTI_ALIAS(__kmpc_end_reduce_nowait, __kmpc_end_critical);

TUTTI_ENTRY void* __kmpc_alloc(ThreadId, std::size_t size, std::uintptr_t /*allocator*/) {
  return allocate(size, 1);
}

TUTTI_ENTRY void* __kmpc_aligned_alloc(ThreadId, std::size_t alignment, std::size_t size,
                                       std::uintptr_t /*allocator*/) {
  return allocate(size, alignment);
}

TUTTI_ENTRY void __kmpc_free(ThreadId, void* block, std::uintptr_t /*allocator*/) {
  std::free(block);
}
