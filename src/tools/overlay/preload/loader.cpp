// The dynamic loader opens libraries by itself, so they are taken from its list. An auditor would
// be told of each, but under LD_AUDIT libraries lose their static thread-local storage.

#include <alloca.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <span>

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

// The names of its symbols and of the libraries that it needs.
std::string_view names_of(const link_map& object) {
  ElfW(Addr) names = 0;
  std::size_t size = 0;
  for (const ElfW(Dyn)* entry = object.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) names = entry->d_un.d_ptr;
    if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
  }
  if (names < object.l_addr) names += object.l_addr;
  return {reinterpret_cast<const char*>(names), size};
}

// As shells and interpreters do. Which variables they then look at cannot be seen.
bool takes_whole_environment(const link_map& object) {
  constexpr std::string_view symbol("environ", sizeof "environ");
  const std::string_view names = names_of(object);
  return memmem(names.data(), names.size(), symbol.data(), symbol.size()) != nullptr;
}

// Looks where the loader looks for a library that the object asks for. False if it is not there.
bool search(link_map& object, const char* name, Journal::Path& found) {
  Dl_serinfo sizes{};
  if (dlinfo(&object, RTLD_DI_SERINFOSIZE, &sizes) != 0) return false;
  auto* const folders = static_cast<Dl_serinfo*>(alloca(sizes.dls_size + sizeof sizes));
  *folders = sizes;
  dlinfo(&object, RTLD_DI_SERINFO, folders);
  for (const Dl_serpath& folder : std::span(&folders->dls_serpath[0], sizes.dls_cnt)) {
    std::snprintf(found.data(), found.size(), "%s/%s", folder.dls_name, name);
    Place place(found.data());
    place.learn(Aspect::kind);
    if (place.kind() == Kind::file) return true;
  }
  return false;
}

// All ranks load the same libraries, and one of them is enough to look at each.
bool is_first_to_see(std::string_view path) {
  const char* const folders = value_in(environ, "LD_LIBRARY_PATH");
  const std::uint64_t hash = hash_of(path, hash_of(folders != nullptr ? folders : "", 1));
  return journal()->table.add(hash, own) == 0;
}

void note_library(link_map& object) {
  Journal::Path buffer{};
  const char* path = object.l_name;
  if (*path == '\0' && TUTTI_NEXT(readlink)("/proc/self/exe", buffer.data(), PATH_MAX - 1) > 0)
    path = buffer.data();
  if (std::strchr(path, '/') == nullptr || !is_first_to_see(path)) return;
  Place place(path);
  place.learn(Aspect::contents);
  if (place.is_own() && !std::string_view(path).starts_with(journal()->root.data()))
    give_up("the run has changed a library, but the loader sees only the real one: ", path);
  if (is_tuttis_or_the_systems(path) || object.l_ld == nullptr) return;
  if (takes_whole_environment(object)) note(Aspect::variables, "");
  for (const ElfW(Dyn)* entry = object.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_NEEDED) search(object, &names_of(object)[entry->d_un.d_val], buffer);
  }
}

std::atomic<bool> has_new_libraries = true;

[[gnu::constructor, gnu::destructor]] void note_libraries() {
  if (journal() == nullptr || !has_new_libraries.exchange(false)) return;
  const KeptErrno kept;
  for (link_map* object = _r_debug.r_map; object != nullptr; object = object->l_next)
    note_library(*object);
}

const char* library_to_open(const char* name, const void* caller) {
  if (journal() == nullptr || name == nullptr) return name;
  has_new_libraries = true;
  Journal::Path found;
  const char* path = name;
  if (std::strchr(name, '/') == nullptr) {
    Dl_info unused{};
    void* object = nullptr;
    if (dladdr1(caller, &unused, &object, RTLD_DL_LINKMAP) == 0 ||
        !search(*static_cast<link_map*>(object), name, found))
      return name;
    path = found.data();
  }
  Place place(path);
  place.learn(Aspect::contents);
  return place.is_own() ? strdup(place.path()) : name;  // it must outlast this call
}

}  // namespace

struct Opening {
  const char* name;
  decltype(&dlopen) next;
};

extern "C" Opening tutti_before_dlopen(const char* name, const void* caller) {
  return {library_to_open(name, caller), TUTTI_NEXT(dlopen)};
}

// dlopen searches on behalf of the library that has called it, so this jumps there, and leaves the
// return address as it is.
asm(R"(
  .pushsection .text
  .globl dlopen
  .type dlopen, @function
dlopen:
  .cfi_startproc
  endbr64
  push %rsi
  .cfi_adjust_cfa_offset 8
  mov 8(%rsp), %rsi
  call tutti_before_dlopen
  pop %rsi
  .cfi_adjust_cfa_offset -8
  mov %rax, %rdi
  jmp *%rdx
  .cfi_endproc
  .size dlopen, . - dlopen
  .popsection
)");

TUTTI_REPLACE(int, dlclose, void* library) {
  note_libraries();
  return TUTTI_NEXT(dlclose)(library);
}

TUTTI_REPLACE(void, _exit, int status) {
  note_libraries();
  TUTTI_NEXT(_exit)(status);
}
TUTTI_ALIAS(_Exit, _exit);

}  // namespace tutti::overlay
