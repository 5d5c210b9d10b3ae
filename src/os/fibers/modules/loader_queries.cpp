#include "os/fibers/modules/loader_queries.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "os/fibers/fibers.hpp"
#include "os/fibers/process.hpp"
#include "os/real.hpp"
#include "os/workers/gates.hpp"

// Calls the function so that it returns to `by_way_of`, which is a return instruction.
extern "C" void* tutti_call_by_way_of(const void* first, const void* second, const void* third,
                                      void* function, const void* by_way_of);
asm(R"(
  .pushsection .text
  .type tutti_call_by_way_of, @function
tutti_call_by_way_of:
  lea 1f(%rip), %rax
  push %rax
  push %r8
  jmp *%rcx
1:
  ret
  .size tutti_call_by_way_of, . - tutti_call_by_way_of
  .popsection
)");

namespace tutti::os {
namespace {

const void* return_instruction_in(const Module& module) {
  constexpr int instruction = 0xc3;
  for (const Elf64_Phdr& segment : module.file().segments()) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
    const std::byte* const code = at_address(module.bias() + segment.p_vaddr);
    if (const void* const found = std::memchr(code, instruction, segment.p_filesz)) return found;
  }
  return nullptr;
}

const Module* module_at(const void* address) {
  return Process::of_run()->executable().module_at(address);
}

bool is_variable(void* address) {
  Dl_info library{};
  void* symbol = nullptr;
  dladdr1(address, &library, &symbol, RTLD_DL_SYMENT);
  return symbol != nullptr && ELF64_ST_TYPE(static_cast<Elf64_Sym*>(symbol)->st_info) != STT_FUNC;
}

void* for_rank(const char* name, void* found) {
  if (found == nullptr) return nullptr;
  void* const replacement = module_at(found) == nullptr ? replacement_for(name) : nullptr;
  void* const own = replacement != nullptr ? replacement : in_running_copy(found);
  const bool needs_gate = Process::of_run()->fibers().away() != nullptr &&
                          module_at(own) == nullptr && !is_variable(own);
  return needs_gate ? at_address(gate_for(name, address_of(own))) : own;
}

void* find_symbol(void* handle, const char* name) {
  const Module* const caller = module_at(__builtin_return_address(0));
  return for_rank(name,
                  call_loader_as(caller, reinterpret_cast<void*>(TUTTI_REAL(dlsym)), handle, name));
}

void* find_version(void* handle, const char* name, const char* version) {
  const Module* const caller = module_at(__builtin_return_address(0));
  return for_rank(name, call_loader_as(caller, reinterpret_cast<void*>(TUTTI_REAL(dlvsym)), handle,
                                       name, version));
}

int describe_address_fully(const void* address, Dl_info* info, void** extra, int flags) {
  if (dladdr1(at_address(original_address(address_of(address))), info, extra, flags) == 0) return 0;
  info->dli_fbase = in_running_copy(info->dli_fbase);
  info->dli_saddr = in_running_copy(info->dli_saddr);
  return 1;
}

int describe_address(const void* address, Dl_info* info) {
  return describe_address_fully(address, info, nullptr, 0);
}

using Visitor = int (*)(dl_phdr_info*, std::size_t, void*);

int visit_modules(Visitor visitor, void* argument) {
  std::pair call{visitor, argument};
  const auto visit = [](dl_phdr_info* module, std::size_t size, void* stored) {
    dl_phdr_info own = *module;
    own.dlpi_phdr = in_running_copy(module->dlpi_phdr);
    own.dlpi_addr += address_of(own.dlpi_phdr) - address_of(module->dlpi_phdr);
    const auto& [function, data] = *static_cast<decltype(call)*>(stored);
    return function(&own, std::min(size, sizeof own), data);
  };
  return dl_iterate_phdr(visit, &call);
}

// The start of what _dl_find_object tells an unwinder. The C library has it from version 2.35 on.
struct FoundObject {
  std::uint64_t flags;
  std::uint64_t begin;
  std::uint64_t end;
  link_map* module;
  std::uint64_t frames;
};

int (*real_find_object)(const void*, FoundObject*) = nullptr;

int find_object(const void* address, FoundObject* found) {
  const std::uint64_t original = original_address(address_of(address));
  if (real_find_object(at_address(original), found) != 0) return -1;
  for (std::uint64_t* each : {&found->begin, &found->end, &found->frames})
    *each += *each == 0 ? 0 : address_of(address) - original;
  return 0;
}

// It gives the originals, for which backtrace_symbols and addr2line have names.
int trace_calls(void** addresses, int most) {
  std::vector<void*> all(std::max(most, 0) + 1);
  const int count = std::max(backtrace(all.data(), static_cast<int>(all.size())), 1);
  std::transform(all.begin() + 1, all.begin() + count, addresses,
                 [](void* each) { return at_address(original_address(address_of(each))); });
  return count - 1;
}

}  // namespace

std::span<const Replacement> loader_queries() {
  static const std::array table = [] {
    real_find_object =
        reinterpret_cast<decltype(real_find_object)>(dlsym(RTLD_DEFAULT, "_dl_find_object"));
    return std::to_array<Replacement>({{"dlsym", find_symbol},
                                       {"dlvsym", find_version},
                                       {"dladdr", describe_address},
                                       {"dladdr1", describe_address_fully},
                                       {"dl_iterate_phdr", visit_modules},
                                       {"_dl_find_object", find_object},
                                       {"backtrace", trace_calls}});
  }();
  return table;
}

void* call_loader_as(const Module* caller, void* function, const void* first, const void* second,
                     const void* third) {
  if (const void* const place = caller == nullptr ? nullptr : return_instruction_in(*caller))
    return tutti_call_by_way_of(first, second, third, function, place);
  using Function = void* (*)(const void*, const void*, const void*);
  return reinterpret_cast<Function>(function)(first, second, third);
}

}  // namespace tutti::os
