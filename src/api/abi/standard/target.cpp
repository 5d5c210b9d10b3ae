#include "standard/target.hpp"

#include <dlfcn.h>

namespace tutti::standard {

Target::Target(const char* name) {
  static void* const library = dlopen("libmpi.so.12", RTLD_LAZY | RTLD_NOLOAD);
  address = dlsym(library, name);
}

}  // namespace tutti::standard
