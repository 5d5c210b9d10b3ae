#include "os/fibers/cpp_hooks.hpp"

#include <dlfcn.h>

namespace tutti::os {

std::vector<CppHook> cpp_hooks_of(const Executable& executable) {
  std::vector<CppHook> hooks;
  for (const char* setter :
       {"_ZSt13set_terminatePFvvE", "_ZSt14set_unexpectedPFvvE", "_ZSt15set_new_handlerPFvvE",
        "_ZNSt3pmr20set_default_resourceEPNS_15memory_resourceE"}) {
    void* const function = executable.imports(setter) ? dlsym(RTLD_NEXT, setter) : nullptr;
    if (function == nullptr) continue;
    CppHook& hook = hooks.emplace_back(CppHook{reinterpret_cast<void* (*)(void*)>(function)});
    hook.value = hook.exchange(nullptr);
    hook.exchange(hook.value);
  }
  return hooks;
}

}  // namespace tutti::os
