#include "api/openmp/gnu/reductions.hpp"

#include <cstdlib>
#include <cstring>
#include <new>

#include "api/openmp/entry.hpp"
#include "api/openmp/memory.hpp"

namespace tutti::openmp::gnu {
namespace {

// The words of a description. That of the copies first holds their alignment. Each variable then
// has three: its address, its offset among a member's copies, and a spare one.
enum Word { variable_count, bytes_for_a_member, copies, end_of_copies = 6, first_variable };

}  // namespace

void allocate_copies(std::uintptr_t* description, int members) {
  const std::size_t size = description[bytes_for_a_member] * members;
  void* const block = allocate(size, description[copies]);
  if (block == nullptr) throw std::bad_alloc();
  description[copies] = reinterpret_cast<std::uintptr_t>(std::memset(block, 0, size));
  description[end_of_copies] = description[copies] + size;
}

void add_reductions(Group& group, const std::uintptr_t* description) {
  group.copies = reinterpret_cast<void*>(description[copies]);
  for (std::uintptr_t index = 0; index < description[variable_count]; ++index) {
    const std::uintptr_t* const variable = description + first_variable + 3 * index;
    void* const address = reinterpret_cast<void*>(variable[0]);
    group.reductions.push_back({address, address,
                                reinterpret_cast<std::byte*>(description[copies] + variable[1]),
                                description[bytes_for_a_member]});
  }
}

void share_reductions(Member& self, Share& share, std::uintptr_t* description) {
  if (share.reductions == nullptr) {
    allocate_copies(description, self.team.size);
    share.reductions = description;
  }
  description[copies] = share.reductions[copies];
  description[end_of_copies] = share.reductions[end_of_copies];
  begin_group(self);
  add_reductions(*self.task->group, description);
}

}  // namespace tutti::openmp::gnu

using namespace tutti::openmp;

TUTTI_ENTRY void GOMP_taskgroup_reduction_register(std::uintptr_t* description) {
  Member& self = running_member();
  gnu::allocate_copies(description, self.team.size);
  gnu::add_reductions(*self.task->group, description);
}

TUTTI_ENTRY void GOMP_taskgroup_reduction_unregister(const std::uintptr_t* description) {
  std::free(reinterpret_cast<void*>(description[gnu::copies]));
}

// Turns each address into that of the member's copy. The first few also get their variable's, after
// all of those.
TUTTI_ENTRY void GOMP_task_reduction_remap(std::size_t count, std::size_t with_original,
                                           void** addresses) {
  const Member& self = running_member();
  for (std::size_t index = 0; index < count; ++index) {
    const Reduction& reduction = *find_reduction(self, addresses[index]);
    addresses[index] = reduction.copy_for(self.number);
    if (index < with_original) addresses[count + index] = reduction.original;
  }
}

TUTTI_ENTRY unsigned GOMP_parallel_reductions(void (*body)(void*), void* data, unsigned size,
                                              unsigned /*flags*/) {
  TUTTI_STEP;
  std::uintptr_t* const description = *static_cast<std::uintptr_t**>(data);
  Group group;
  run_region(self, body, data, static_cast<int>(size), [&](Team& team) {
    size = team.size;
    gnu::allocate_copies(description, team.size);
    gnu::add_reductions(group, description);
    for (int number = 0; number < team.size; ++number)
      team.members[number].implicit.group = &group;
  });
  return size;
}

// The first member has combined the copies before it comes here.
TUTTI_ENTRY void GOMP_workshare_task_reduction_unregister(bool /*is_cancelled*/) {
  TUTTI_STEP;
  const std::unique_ptr<Group> group = end_group(self);
  barrier(self);
  if (self.number == 0) std::free(group->copies);
}
