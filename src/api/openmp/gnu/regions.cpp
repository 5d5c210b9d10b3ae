// What GCC calls for regions, and for their members to wait for each other.

#include <cstdlib>

#include "api/openmp/entry.hpp"
#include "api/openmp/locks.hpp"
#include "api/openmp/memory.hpp"

using namespace tutti::openmp;

TUTTI_ENTRY void GOMP_parallel(void (*body)(void*), void* data, unsigned size, unsigned /*flags*/) {
  TUTTI_STEP;
  run_region(self, body, data, static_cast<int>(size), [](Team& /*team*/) {});
}

// Before GCC 4.9, the program called the body itself.
TUTTI_ENTRY void GOMP_parallel_start(void (*body)(void*), void* data, unsigned size) {
  TUTTI_STEP;
  begin_region(self, body, data, static_cast<int>(size));
}

TUTTI_ENTRY void GOMP_parallel_end() {
  TUTTI_STEP;
  end_region(self);
}

TUTTI_ENTRY void GOMP_barrier() {
  TUTTI_STEP;
  barrier(self);
}

// Nothing is ever cancelled, since a run with OMP_CANCELLATION=true gets processes.
TUTTI_ENTRY bool GOMP_barrier_cancel() {
  TUTTI_STEP;
  barrier(self);
  return false;
}

TUTTI_ENTRY bool GOMP_cancel(int /*construct*/, bool /*condition*/) {
  return false;
}

TUTTI_ENTRY bool GOMP_cancellation_point(int /*construct*/) {
  return false;
}

TUTTI_ENTRY bool GOMP_single_start() {
  TUTTI_STEP;
  return take_single(self);
}

// Null for the member that is to run the block. The others wait for its data.
TUTTI_ENTRY void* GOMP_single_copy_start() {
  TUTTI_STEP;
  if (take_single(self)) return nullptr;
  barrier(self);
  return self.team.copied;
}

TUTTI_ENTRY void GOMP_single_copy_end(void* data) {
  TUTTI_STEP;
  self.team.copied = data;
  barrier(self);
}

TUTTI_ENTRY void GOMP_critical_start() {
  TUTTI_STEP;
  set_lock(self, self.team.runtime.critical_lock);
}

TUTTI_ENTRY void GOMP_critical_end() {
  TUTTI_STEP;
  unset_lock(self, self.team.runtime.critical_lock);
}

TUTTI_ENTRY void GOMP_critical_name_start(Lock* name) {
  TUTTI_STEP;
  set_lock(self, *name);
}

TUTTI_ENTRY void GOMP_critical_name_end(Lock* name) {
  TUTTI_STEP;
  unset_lock(self, *name);
}

TUTTI_ENTRY void GOMP_atomic_start() {
  TUTTI_STEP;
  set_lock(self, self.team.runtime.atomic_lock);
}

TUTTI_ENTRY void GOMP_atomic_end() {
  TUTTI_STEP;
  unset_lock(self, self.team.runtime.atomic_lock);
}

TUTTI_ENTRY void* GOMP_alloc(std::size_t alignment, std::size_t size,
                             std::uintptr_t /*allocator*/) {
  return allocate(size, alignment);
}

TUTTI_ENTRY void GOMP_free(void* block, std::uintptr_t /*allocator*/) {
  std::free(block);
}
