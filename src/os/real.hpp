#pragma once

#include <dlfcn.h>

namespace tutti::os {

// The C library comes before this one if a program that Tutti did not start needs MPI only through
// another library.
inline void* find_real(const char* name) {
  void* const next = dlsym(RTLD_NEXT, name);
  return next != nullptr ? next : dlsym(dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD), name);
}

}  // namespace tutti::os

// The C library's own version of a function that Tutti replaces: TUTTI_REAL(sleep)(1).
#define TUTTI_REAL(function)                                                        \
  ([] {                                                                             \
    static const auto found =                                                       \
        reinterpret_cast<decltype(&::function)>(::tutti::os::find_real(#function)); \
    return found;                                                                   \
  }())

// The same where the plain name may give a version from before 2004, with other arguments.
#define TUTTI_REAL_VERSION(function, version)                                                      \
  ([] {                                                                                            \
    static void* const next = dlvsym(RTLD_NEXT, #function, version);                               \
    return next != nullptr ? reinterpret_cast<decltype(&::function)>(next) : TUTTI_REAL(function); \
  }())

// Marks the replacement.
#define TUTTI_INTERPOSER extern "C" __attribute__((visibility("default")))
