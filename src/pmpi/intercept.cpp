#include "pmpi/intercept.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <span>

#include "base/input_error.hpp"
#include "base/output.hpp"

namespace tutti::pmpi {

// Where the two names of a function lead. TUTTI_ENTRY_POINTS makes one.
struct Entry {
  std::atomic<void*> plain;    // a profiler's function, or else the interceptor
  std::atomic<void*> library;  // null until it is resolved
  void* interceptor;
  const char* name;  // PMPI_...
};

// The real library's code.
extern "C" {
[[gnu::used]] std::uintptr_t tutti_library_begin;
[[gnu::used]] std::uintptr_t tutti_library_end;
}

namespace {

int note_if_library(dl_phdr_info* module, std::size_t /*size*/, void* /*state*/) {
  const auto function = reinterpret_cast<std::uintptr_t>(real.MPI_Get_version);
  for (const Elf64_Phdr& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    const std::uintptr_t begin = module->dlpi_addr + segment.p_vaddr;
    if (segment.p_type != PT_LOAD || function - begin >= segment.p_memsz) continue;
    tutti_library_begin = begin;
    tutti_library_end = begin + segment.p_memsz;
  }
  return 0;
}

void find_library() try {
  use_loaded_library();
  dl_iterate_phdr(note_if_library, nullptr);
} catch (const InputError& error) {
  end_job(error.what());
}

// One that the loader would have chosen but for this library.
void* profilers_function(const Entry& entry) {
  void* const next = dlsym(RTLD_NEXT, entry.name + 1);
  return next == dlsym(real.module, entry.name + 1) ? nullptr : next;
}

// A launcher that hears of an abort stops reading, and would lose the reason.
void let_launcher_read_errors() {
  constexpr int most_milliseconds = 1000;
  int unread = 0;
  for (int waited = 0; waited < most_milliseconds; ++waited) {
    if (ioctl(STDERR_FILENO, FIONREAD, &unread) != 0 || unread == 0) return;
    usleep(1000);
  }
}

}  // namespace

void end_job(std::string_view reason) {
  constexpr int status = 2;
  write_error(fmt::format("tutti: {}\n", reason));
  let_launcher_read_errors();
  int has_started = 0;
  int has_ended = 0;
  if (real.module) {
    real.MPI_Initialized(&has_started);
    real.MPI_Finalized(&has_ended);
  }
  if (has_started && !has_ended) real.MPI_Abort(real.MPI_COMM_WORLD, status);
  _exit(status);
}

extern "C" [[gnu::used]] void tutti_resolve(Entry& entry) {
  static std::once_flag once;
  std::call_once(once, find_library);
  void* const function = dlsym(real.module, entry.name);
  if (!function) end_job(fmt::format("the program calls {}, which its MPI lacks", entry.name + 1));
  void* const profilers = profilers_function(entry);
  entry.plain = profilers ? profilers : entry.interceptor;
  entry.library = function;
  dlerror();
}

}  // namespace tutti::pmpi

// These get an Entry in r11, and keep the registers that hold arguments. No function of MPI has an
// argument of floating point.
asm(R"(
  .pushsection .text
  .globl tutti_resolve_and_jump, tutti_enter_by_caller
  .hidden tutti_resolve_and_jump, tutti_enter_by_caller
resolve_entry:
  .irp register, rdi, rsi, rdx, rcx, r8, r9, r11, rax
  push %\register
  .endr
  mov %r11, %rdi
  call tutti_resolve
  .irp register, rax, r11, r9, r8, rcx, rdx, rsi, rdi
  pop %\register
  .endr
  ret

tutti_resolve_and_jump:
  call resolve_entry
  jmp *(%r11)

tutti_enter_by_caller:
  cmpq $0, 8(%r11)
  jne 1f
  call resolve_entry
1:
  mov (%rsp), %r10
  cmp tutti_library_begin(%rip), %r10
  jb 2f
  cmp tutti_library_end(%rip), %r10
  jae 2f
  jmp *8(%r11)
2:
  jmp *16(%r11)
  .popsection
)");
