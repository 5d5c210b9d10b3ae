#pragma once

#include <dlfcn.h>

// Defines a function of the C library. Under a name of its own, it is free of what the library's
// headers say of it, such as that a pointer is never null.
#define TUTTI_REPLACE(Result, name, ...)                                                    \
  extern "C" [[gnu::visibility("default")]] Result replaced_##name(__VA_ARGS__) asm(#name); \
  Result replaced_##name(__VA_ARGS__)

// Another name for a replaced function, such as open64.
#define TUTTI_ALIAS(other, name)           \
  extern "C" [[gnu::visibility("default"), \
               gnu::alias(#name)]] decltype(replaced_##name) replaced_##other asm(#other)

// The C library's function of this name.
#define TUTTI_NEXT(name)                                                                   \
  ([] {                                                                                    \
    static const auto next = reinterpret_cast<decltype(&::name)>(dlsym(RTLD_NEXT, #name)); \
    return next;                                                                           \
  }())
