#pragma once

#include <cstdint>

namespace tutti::openmp {

struct Member;

// A lock is a word that starts as zero. It fits the lock of either compiler, in C and Fortran.
using Lock = std::uint32_t;

struct NestableLock {
  std::uint32_t owner;  // a task's id
  std::uint32_t depth;
};

void set_lock(const Member& self, Lock& lock);
bool test_lock(const Member& self, Lock& lock);
void unset_lock(const Member& self, Lock& lock);

void set_lock(const Member& self, NestableLock& lock);
int test_lock(const Member& self, NestableLock& lock);  // gives the new depth, or 0
void unset_lock(const Member& self, NestableLock& lock);

}  // namespace tutti::openmp
