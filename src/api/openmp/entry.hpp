#pragma once

#include "api/openmp/team.hpp"

namespace tutti::openmp {

// A call of the runtime by the running thread. It is one step.
class Call {
 public:
  explicit Call(const void* site) : step_(self.threading(), site) {}

  Member& self = running_member();

 private:
  os::Step step_;
};

// A region from start to end, with `prepare` called for the new team before any member runs.
void run_region(Member& parent, void (*body)(void*), void* data, int size, auto prepare) {
  Team& team = begin_region(parent, body, data, size);
  prepare(team);
  run_outside_step(parent, team.code, [=] { body(data); });
  end_region(team.members.front());
}

}  // namespace tutti::openmp

#define TUTTI_ENTRY extern "C" __attribute__((visibility("default")))

// Another name for a function. One that takes the same bits in other types can have it too.
#define TUTTI_ALIAS(name, function) asm(".globl " #name "\n.set " #name ", " #function)

// Begins the step of the function that the program has called, and names its member `self`.
#define TUTTI_STEP                                               \
  const ::tutti::openmp::Call call(__builtin_return_address(0)); \
  ::tutti::openmp::Member& self = call.self
