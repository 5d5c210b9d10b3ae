#include "translated/target.hpp"

#include <dlfcn.h>

namespace tutti::translated {

void* Target::address() const {
  if (void* const known = address_.load(std::memory_order_relaxed)) return known;
  static void* const library = dlopen("libmpi.so.12", RTLD_LAZY | RTLD_NOLOAD);
  return address_ = dlsym(library, name_);
}

}  // namespace tutti::translated
