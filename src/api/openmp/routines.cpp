// The routines of omp.h, and those of Fortran's omp_lib, which take their arguments by reference.

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <numeric>

#include "api/openmp/entry.hpp"
#include "api/openmp/locks.hpp"
#include "api/openmp/memory.hpp"

using namespace tutti::openmp;

namespace {

constexpr unsigned monotonic_schedule = 0x8000'0000;

Controls& controls() {
  return running_member().task->controls;
}

const Settings& settings() {
  return running_member().team.runtime.settings;
}

// Null if there is no such level.
const Member* ancestor_at(int level) {
  const Member* member = &running_member();
  while (member != nullptr && member->team.level != level)
    member = member->team.parent;
  return member;
}

// Threads that are bound have one place for each core.
int places() {
  return settings().binding != 0 ? tutti_threading()->setup().cores : 0;
}

int narrow(std::int64_t value) {
  return static_cast<int>(std::clamp<std::int64_t>(value, INT_MIN, INT_MAX));
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)

#define TUTTI_QUERY(Result, name, value) \
  TUTTI_ENTRY Result name() {            \
    return (value);                      \
  }                                      \
  TUTTI_ENTRY Result name##_() {         \
    return name();                       \
  }

// GNU Fortran has a second name for an argument of eight bytes.
#define TUTTI_WITH_INTEGER(Result, name, argument)          \
  TUTTI_ENTRY Result name(int);                             \
  TUTTI_ENTRY Result name##_(const int* value) {            \
    return name(*value);                                    \
  }                                                         \
  TUTTI_ENTRY Result name##_8_(const std::int64_t* value) { \
    return name(narrow(*value));                            \
  }                                                         \
  TUTTI_ENTRY Result name(int argument)

#define TUTTI_WITH_LOCK(Result, name, Type)                             \
  TUTTI_ENTRY Result name##_(Type* lock) __attribute__((alias(#name))); \
  TUTTI_ENTRY Result name(Type* lock)

TUTTI_QUERY(int, omp_get_thread_num, running_member().number)
TUTTI_QUERY(int, omp_get_num_threads, running_member().team.size)
TUTTI_QUERY(int, omp_get_max_threads, controls().team_size)
TUTTI_QUERY(int, omp_get_num_procs, tutti_threading()->setup().cores)
TUTTI_QUERY(int, omp_get_thread_limit, settings().thread_limit)
TUTTI_QUERY(int, omp_in_parallel, running_member().team.active_level > 0)
TUTTI_QUERY(int, omp_get_level, running_member().team.level)
TUTTI_QUERY(int, omp_get_active_level, running_member().team.active_level)
TUTTI_QUERY(int, omp_get_max_active_levels, controls().active_levels)
TUTTI_QUERY(int, omp_get_supported_active_levels, most_levels)
TUTTI_QUERY(int, omp_get_nested, controls().active_levels > std::max(omp_get_active_level(), 1))
TUTTI_QUERY(int, omp_get_dynamic, controls().is_dynamic)
TUTTI_QUERY(int, omp_in_final, running_member().task->is_final)
TUTTI_QUERY(int, omp_in_explicit_task, running_member().task->parent != nullptr)
TUTTI_QUERY(int, omp_get_max_task_priority, settings().highest_priority)
TUTTI_QUERY(int, omp_get_cancellation, 0)
TUTTI_QUERY(int, omp_get_proc_bind, settings().binding)
TUTTI_QUERY(int, omp_get_num_places, places())
TUTTI_QUERY(int, omp_get_partition_num_places, places())
TUTTI_QUERY(int, omp_get_place_num, places() > 0 ? omp_get_thread_num() % places() : -1)
TUTTI_QUERY(int, omp_get_num_teams, 1)
TUTTI_QUERY(int, omp_get_team_num, 0)
TUTTI_QUERY(int, omp_get_num_devices, 0)
TUTTI_QUERY(int, omp_get_device_num, 0)
TUTTI_QUERY(int, omp_get_initial_device, 0)
TUTTI_QUERY(int, omp_is_initial_device, 1)
TUTTI_QUERY(int, omp_get_default_device, controls().device)
TUTTI_QUERY(std::uintptr_t, omp_get_default_allocator, controls().allocator)
TUTTI_QUERY(double, omp_get_wtick, 1e-9)
// NOLINTEND(bugprone-macro-parentheses)

TUTTI_ENTRY double omp_get_wtime() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

TUTTI_ENTRY double omp_get_wtime_() {
  return omp_get_wtime();
}

TUTTI_WITH_INTEGER(void, omp_set_num_threads, threads) {
  controls().team_size = std::max(threads, 1);
}

TUTTI_WITH_INTEGER(void, omp_set_dynamic, is_dynamic) {
  controls().is_dynamic = is_dynamic != 0;
}

TUTTI_WITH_INTEGER(void, omp_set_nested, nests) {
  controls().active_levels = nests != 0 ? most_levels : std::min(controls().active_levels, 1);
}

TUTTI_WITH_INTEGER(void, omp_set_max_active_levels, levels) {
  if (levels >= 0) controls().active_levels = std::min(levels, most_levels);
}

TUTTI_WITH_INTEGER(void, omp_set_default_device, device) {
  controls().device = device;
}

TUTTI_WITH_INTEGER(int, omp_get_ancestor_thread_num, level) {
  const Member* const ancestor = ancestor_at(level);
  return ancestor != nullptr ? ancestor->number : -1;
}

TUTTI_WITH_INTEGER(int, omp_get_team_size, level) {
  const Member* const ancestor = ancestor_at(level);
  return ancestor != nullptr ? ancestor->team.size : -1;
}

TUTTI_WITH_INTEGER(int, omp_get_place_num_procs, place) {
  return place >= 0 && place < places() ? 1 : 0;
}

// There is nothing to give back: a thread has a stack only within a region.
TUTTI_WITH_INTEGER(int, omp_pause_resource_all, /*kind*/) {
  return omp_get_level() > 0 ? -1 : 0;
}

TUTTI_ENTRY void omp_get_place_proc_ids(int place, int* ids) {
  if (omp_get_place_num_procs(place) > 0) *ids = place;
}

TUTTI_ENTRY void omp_get_place_proc_ids_(const int* place, int* ids) {
  omp_get_place_proc_ids(*place, ids);
}

TUTTI_ENTRY void omp_get_partition_place_nums(int* numbers) {
  std::iota(numbers, numbers + places(), 0);
}

TUTTI_ENTRY void omp_get_partition_place_nums_(int* numbers) {
  omp_get_partition_place_nums(numbers);
}

TUTTI_ENTRY void omp_set_schedule(unsigned kind, int chunk) {
  const unsigned plain = kind & ~monotonic_schedule;
  if (plain < Schedule::fixed || plain > Schedule::automatic) return;
  controls().schedule = {
      static_cast<Schedule::Kind>(plain), plain != kind,
      static_cast<std::uint64_t>(plain == Schedule::automatic ? 0 : std::max(chunk, 0))};
}

TUTTI_ENTRY void omp_set_schedule_(const unsigned* kind, const int* chunk) {
  omp_set_schedule(*kind, *chunk);
}

TUTTI_ENTRY void omp_set_schedule_8_(const unsigned* kind, const std::int64_t* chunk) {
  omp_set_schedule(*kind, narrow(*chunk));
}

TUTTI_ENTRY void omp_get_schedule(unsigned* kind, int* chunk) {
  const Schedule schedule = schedule_at_run_time(running_member(), Schedule::dynamic);
  *kind = schedule.kind | (schedule.is_monotonic ? monotonic_schedule : 0);
  *chunk = std::max(static_cast<int>(schedule.chunk), schedule.kind == Schedule::fixed ? 0 : 1);
}

TUTTI_ENTRY void omp_get_schedule_(unsigned* kind, int* chunk) {
  omp_get_schedule(kind, chunk);
  *kind &= ~monotonic_schedule;
}

TUTTI_ENTRY void omp_get_schedule_8_(unsigned* kind, std::int64_t* chunk) {
  int narrow_chunk = 0;
  omp_get_schedule_(kind, &narrow_chunk);
  *chunk = narrow_chunk;
}

TUTTI_WITH_LOCK(void, omp_init_lock, Lock) {
  *lock = {};
}

TUTTI_WITH_LOCK(void, omp_init_lock_with_hint, Lock) {
  *lock = {};
}

TUTTI_WITH_LOCK(void, omp_destroy_lock, Lock) {
  *lock = {};
}

TUTTI_WITH_LOCK(void, omp_set_lock, Lock) {
  TUTTI_STEP;
  set_lock(self, *lock);
}

TUTTI_WITH_LOCK(int, omp_test_lock, Lock) {
  TUTTI_STEP;
  return test_lock(self, *lock) ? 1 : 0;
}

TUTTI_WITH_LOCK(void, omp_unset_lock, Lock) {
  TUTTI_STEP;
  unset_lock(self, *lock);
}

TUTTI_WITH_LOCK(void, omp_init_nest_lock, NestableLock) {
  *lock = {};
}

TUTTI_WITH_LOCK(void, omp_init_nest_lock_with_hint, NestableLock) {
  *lock = {};
}

TUTTI_WITH_LOCK(void, omp_destroy_nest_lock, NestableLock) {
  *lock = {};
}

TUTTI_WITH_LOCK(void, omp_set_nest_lock, NestableLock) {
  TUTTI_STEP;
  set_lock(self, *lock);
}

TUTTI_WITH_LOCK(int, omp_test_nest_lock, NestableLock) {
  TUTTI_STEP;
  return test_lock(self, *lock);
}

TUTTI_WITH_LOCK(void, omp_unset_nest_lock, NestableLock) {
  TUTTI_STEP;
  unset_lock(self, *lock);
}

// The predefined allocators all have the same memory.

TUTTI_ENTRY void omp_set_default_allocator(std::uintptr_t allocator) {
  controls().allocator = allocator;
}

TUTTI_ENTRY void omp_set_default_allocator_(const std::uintptr_t* allocator) {
  omp_set_default_allocator(*allocator);
}

TUTTI_ENTRY void* omp_alloc(std::size_t size, std::uintptr_t /*allocator*/) {
  return allocate(size, 1);
}

TUTTI_ENTRY void* omp_aligned_alloc(std::size_t alignment, std::size_t size,
                                    std::uintptr_t /*allocator*/) {
  return allocate(size, alignment);
}

TUTTI_ENTRY void* omp_calloc(std::size_t count, std::size_t size, std::uintptr_t /*allocator*/) {
  return count == 0 || size == 0 ? nullptr : std::calloc(count, size);
}

TUTTI_ENTRY void omp_free(void* block, std::uintptr_t /*allocator*/) {
  std::free(block);
}
