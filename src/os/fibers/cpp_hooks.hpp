#pragma once

#include <utility>
#include <vector>

#include "os/fibers/modules/executable.hpp"
#include "os/fibers/rank_state.hpp"

namespace tutti::os {

// A pointer that the program's C++ library keeps for the process, such as the default memory
// resource.
struct CppHook {
  void* (*exchange)(void*) = nullptr;
  void* value = nullptr;  // the one that is not in place
};

// Those that the program may set, with their first values.
std::vector<CppHook> cpp_hooks_of(const Executable& executable);

class OwnCppHooks : public Setting {
 public:
  explicit OwnCppHooks(std::vector<CppHook> hooks) : hooks_(std::move(hooks)) {}

  void enter() override { swap(); }
  void leave() override { swap(); }

 private:
  void swap() {
    for (CppHook& hook : hooks_)
      hook.value = hook.exchange(hook.value);
  }

  std::vector<CppHook> hooks_;
};

}  // namespace tutti::os
