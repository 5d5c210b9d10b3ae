// For a command that does not show its ABI, such as a script or an interpreter. All of Tutti's MPI
// libraries are then preloaded, and this one before them. It has their functions' names, and passes
// each on to the ABI that the process turns out to use.

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <span>
#include <string_view>

#include "base/abis.hpp"

namespace tutti::dispatch {
namespace {

struct Slot {
  std::atomic<void*> function;
  const char* name;
};

std::string_view folder_of(std::string_view path) {
  return {path.data(), path.rfind('/') + 1};
}

std::string_view own_folder() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_folder), &self);
  return folder_of(self.dli_fname);
}

const Abi* abi_needed_by(const dl_phdr_info& module) {
  const Elf64_Dyn* entries = nullptr;
  for (const Elf64_Phdr& segment : std::span(module.dlpi_phdr, module.dlpi_phnum)) {
    if (segment.p_type == PT_DYNAMIC)
      entries = reinterpret_cast<const Elf64_Dyn*>(module.dlpi_addr + segment.p_vaddr);
  }
  Elf64_Addr strings = 0;
  for (const Elf64_Dyn* entry = entries; entry && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
  }
  if (strings < module.dlpi_addr) strings += module.dlpi_addr;  // the loader may have done that
  for (const Elf64_Dyn* entry = entries; entry && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag != DT_NEEDED) continue;
    if (const Abi* abi = abi_of_library(reinterpret_cast<const char*>(strings + entry->d_un.d_val)))
      return abi;
  }
  return nullptr;
}

// That of the first of the program's files that names an MPI library, if any does yet.
const Abi* abi_in_use() {
  struct Search {
    std::string_view tuttis_folder = own_folder();
    const Abi* found = nullptr;
  } search;
  const auto look = [](dl_phdr_info* module, std::size_t /*size*/, void* state) {
    Search& self = *static_cast<Search*>(state);
    if (folder_of(module->dlpi_name) != self.tuttis_folder) self.found = abi_needed_by(*module);
    return self.found ? 1 : 0;
  };
  dl_iterate_phdr(look, &search);
  return search.found;
}

// A library's handle also reaches those that it needs.
void* find_in(const Abi& abi, const char* name) {
  const char* const library = abi.fortran_library ? abi.fortran_library : abi.library;
  void* const handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return handle ? dlsym(handle, name) : nullptr;
}

}  // namespace

extern "C" [[gnu::used]] void* tutti_find_function(Slot& slot) {
  const Abi* const abi = abi_in_use();
  void* function = abi ? find_in(*abi, slot.name) : nullptr;
  if (function) return slot.function = function;
  for (const Abi& any : abis) {
    if (!function) function = find_in(any, slot.name);
  }
  dlerror();  // the program is not to find these failures
  return function;
}

}  // namespace tutti::dispatch

// Each function jumps through its Slot. At first that leads to a search, which keeps the registers
// that hold arguments. No function of MPI has an argument of floating point.
asm(R"(
  .pushsection .text
search_and_jump:
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
  push %\register
  .endr
  mov %r11, %rdi
  call tutti_find_function
  mov %rax, %r11
  .irp register, rax, r9, r8, rcx, rdx, rsi, rdi
  pop %\register
  .endr
  jmp *%r11

  .macro dispatched name
  .globl \name
  .type \name, @function
\name:
  lea 1f(%rip), %r11
  jmp *(%r11)
  .pushsection .data
  .balign 8
1: .quad search_and_jump, 2f
  .popsection
  .pushsection .rodata
2: .asciz "\name"
  .popsection
  .endm
)"
#include "names.inc"
    ".popsection");
