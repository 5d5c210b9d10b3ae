#pragma once

// GCC describes the variables that tasks reduce into by an array of words.

#include <cstdint>

#include "api/openmp/team.hpp"

namespace tutti::openmp::gnu {

// Makes each member's copies, zeroed, and notes their place in the array.
void allocate_copies(std::uintptr_t* description, int members);

void add_reductions(Group& group, const std::uintptr_t* description);

// For a construct that the team shares, where each member brings an array. It begins a task group.
void share_reductions(Member& self, Share& share, std::uintptr_t* description);

}  // namespace tutti::openmp::gnu
