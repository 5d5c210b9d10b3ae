#include "deploy/holds.hpp"

namespace tutti::deploy {

void Holds::hold(Handle handle) {
  const std::lock_guard lock(mutex_);
  ++held_[handle.bits()].holders;
}

void Holds::release(Handle handle) {
  std::unique_lock lock(mutex_);
  if (--held_[handle.bits()].holders > 0) return;
  const Held held = held_.extract(handle.bits()).mapped();
  lock.unlock();
  for (int freed = 0; freed < held.frees; ++freed) {
    Handle copy = handle;
    held.free(&copy);
  }
}

bool Holds::free_later(Handle handle, Free free) {
  const std::lock_guard lock(mutex_);
  const auto found = held_.find(handle.bits());
  if (found == held_.end()) return false;
  ++found->second.frees;
  found->second.free = free;
  return true;
}

}  // namespace tutti::deploy
