#pragma once

// Some functions of the C library must act otherwise for a rank on a fiber. Only the program's own
// modules are bound to their replacements, so Tutti and ranks that are processes keep the real
// ones.

#include <span>
#include <string_view>

#include "os/fibers/modules/module.hpp"

namespace tutti::os {

struct Replacement {
  template <class Function>
  Replacement(std::string_view symbol, Function* replacement)
      : name(symbol), function(reinterpret_cast<void*>(replacement)) {}

  std::string_view name;
  void* function;
};

// Null if there is none.
void* replacement_for(std::string_view name);

// Binds a private module to the replacements, and puts guards before what only a process can do.
void rebind_imports(const Module& module, bool is_forced);

// For ranks that may go away, once the loader has bound the module: see os/workers/gates.hpp.
void add_gates(const Module& module);
void add_gates_to_shared_libraries();

// The shared libraries that act for the program: C++'s wide streams, and the unwinder.
void rebind_shared_libraries(bool has_copies);

}  // namespace tutti::os
