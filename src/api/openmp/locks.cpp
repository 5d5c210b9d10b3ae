#include "api/openmp/locks.hpp"

#include "api/openmp/team.hpp"

namespace tutti::openmp {
namespace {

// The rest of a lock's word tells the member whose core has its cache line.
constexpr Lock held = 1;

bool take_lock(const Member& self, Lock& lock) {
  if ((lock & held) != 0) return false;
  const Lock own = static_cast<Lock>(self.number) << 1;
  if (lock != own) self.threading().spend(self.threading().setup().line_transfer);
  lock = own | held;
  return true;
}

bool take_lock(const Member& self, NestableLock& lock) {
  std::uint32_t& id = self.task->id;
  if (id == 0) id = ++self.team.runtime.last_task_id;
  if (lock.depth > 0 && lock.owner != id) return false;
  lock = {id, lock.depth + 1};
  return true;
}

void await_lock(const Member& self, auto& lock) {
  while (!take_lock(self, lock))
    self.threading().wait_on(&lock);
}

bool try_lock(const Member& self, auto& lock) {
  if (take_lock(self, lock)) return true;
  self.threading().spin();
  return false;
}

void hand_on(const Member& self, const void* lock) {
  self.threading().wake(lock, 1, self.threading().setup().line_transfer);
}

}  // namespace

void set_lock(const Member& self, Lock& lock) {
  await_lock(self, lock);
}

bool test_lock(const Member& self, Lock& lock) {
  return try_lock(self, lock);
}

void unset_lock(const Member& self, Lock& lock) {
  lock &= ~held;
  hand_on(self, &lock);
}

void set_lock(const Member& self, NestableLock& lock) {
  await_lock(self, lock);
}

int test_lock(const Member& self, NestableLock& lock) {
  return try_lock(self, lock) ? static_cast<int>(lock.depth) : 0;
}

void unset_lock(const Member& self, NestableLock& lock) {
  if (--lock.depth == 0) hand_on(self, &lock);
}

}  // namespace tutti::openmp
