// The dynamic loader opens libraries by itself, and tells an auditor of them; see rtld-audit(7).
// For that, this library is loaded a second time, apart from the program.

#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "notes.hpp"
#include "place.hpp"
#include "replace.hpp"

namespace tutti::overlay {
namespace {

// These only pass the environment on.
bool is_tuttis_or_the_systems(std::string_view path) {
  constexpr std::array names{"libc.so", "ld-linux", "libmpi.so", "libmpifort.so", "libmpi_abi.so"};
  const std::string_view name(path.begin() + (path.rfind('/') + 1), path.end());
  return path == journal()->library.data() || name == "tutti" || name == "tutti-otf2" ||
         std::ranges::any_of(names, [&](const char* start) { return name.starts_with(start); });
}

// As shells and interpreters do. Which variables they then look at cannot be seen.
bool takes_whole_environment(const link_map& object) {
  ElfW(Addr) names = 0;
  std::size_t size = 0;
  for (const ElfW(Dyn)* entry = object.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) names = entry->d_un.d_ptr;
    if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
  }
  if (names < object.l_addr) names += object.l_addr;
  constexpr std::string_view symbol("environ", sizeof "environ");
  // NOLINTNEXTLINE(performance-no-int-to-ptr): ELF holds addresses as numbers
  return memmem(reinterpret_cast<const void*>(names), size, symbol.data(), symbol.size()) !=
         nullptr;
}

}  // namespace

TUTTI_REPLACE(unsigned, la_version, unsigned version) {
  return std::min<unsigned>(version, LAV_CURRENT);
}

// For each place where a library is looked for. The loader holds its lock.
TUTTI_REPLACE(const char*, la_objsearch, const char* name, uintptr_t*, unsigned) {
  if (std::strchr(name, '/') == nullptr || std::strchr(name, '$') != nullptr) return name;
  Place place(name);
  if (place.learn(Aspect::contents) == name) return name;
  static Journal::Path path;
  std::snprintf(path.data(), path.size(), "%s", place.path());
  return path.data();
}

TUTTI_REPLACE(unsigned, la_objopen, link_map* object, Lmid_t, uintptr_t*) {
  Journal::Path program{};
  const char* path = object->l_name;
  if (*path == '\0' && TUTTI_NEXT(readlink)("/proc/self/exe", program.data(), PATH_MAX - 1) > 0)
    path = program.data();
  if (journal() == nullptr || std::strchr(path, '/') == nullptr) return 0;
  Place(path).learn(Aspect::contents);
  if (!is_tuttis_or_the_systems(path) && takes_whole_environment(*object))
    note(Aspect::variables, "");
  return 0;
}

}  // namespace tutti::overlay
