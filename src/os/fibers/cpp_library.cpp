#include "os/fibers/cpp_library.hpp"

#include <cxxabi.h>
#include <dlfcn.h>

#include <cstddef>
#include <istream>
#include <ostream>

namespace tutti::os {
namespace {

// A program that is linked with the library statically constructs its streams in each rank.
template <class Stream>
void reconnect(const char* name, std::FILE* from, std::FILE* to) {
  const auto* const stream = static_cast<Stream*>(dlsym(RTLD_DEFAULT, name));
  if (stream == nullptr || dlsym(RTLD_NEXT, name) == nullptr) return;
  // The buffer is a stdio_sync_filebuf, whose first own member is its FILE.
  auto* const buffer = reinterpret_cast<std::byte*>(stream->rdbuf());
  std::FILE*& file = *reinterpret_cast<std::FILE**>(buffer + sizeof(std::streambuf));
  if (file == from) file = to;
}

}  // namespace

void construct_cpp_streams() {
  void* const construct = dlsym(RTLD_NEXT, "_ZNSt8ios_base4InitC1Ev");
  char guard = 0;
  if (construct != nullptr) reinterpret_cast<void (*)(void*)>(construct)(&guard);
}

void reconnect_cpp_streams(std::FILE* from, std::FILE* to) {
  reconnect<std::istream>("_ZSt3cin", from, to);
  reconnect<std::ostream>("_ZSt4cout", from, to);
  reconnect<std::ostream>("_ZSt4cerr", from, to);
}

Exceptions& own_exceptions() {
  return *reinterpret_cast<Exceptions*>(__cxxabiv1::__cxa_get_globals());
}

Exceptions& program_exceptions() {
  void* const get = dlsym(RTLD_NEXT, "__cxa_get_globals");
  return get == nullptr ? own_exceptions() : *reinterpret_cast<Exceptions* (*)()>(get)();
}

}  // namespace tutti::os
