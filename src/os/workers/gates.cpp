#include "os/workers/gates.hpp"

#include <dlfcn.h>

#include <array>
#include <cstddef>
#include <unordered_map>
#include <utility>

#include "base/code/loaded_code.hpp"
#include "os/memory.hpp"
#include "os/name_list.hpp"
#include "os/workers/whereabouts.hpp"

// Gate number N is the Nth piece of 16 bytes. It notes the call, and jumps to the function,
// whatever its type. The vectors that libmvec takes are wider, but it has no gates.
extern "C" {
[[gnu::visibility("hidden")]] extern char tutti_gates[4096][16];
[[gnu::visibility("hidden")]] extern char tutti_diversion[];
[[gnu::used]] std::array<std::uint64_t, std::size(tutti_gates)> tutti_behind_gates;
}
asm(R"(
  .macro tutti_call_keeping function, registers:vararg
  .irp register, \registers
  push %\register
  .cfi_adjust_cfa_offset 8
  .endr
  sub $136, %rsp
  .cfi_adjust_cfa_offset 136
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movaps %xmm\number, 16 * \number(%rsp)
  .endr
  call \function
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movaps 16 * \number(%rsp), %xmm\number
  .endr
  add $136, %rsp
  .cfi_adjust_cfa_offset -136
  .endm

  .pushsection .text
  .balign 16
tutti_gates:
  .cfi_startproc
  .set number, 0
  .rept 4096
  .balign 16
  mov tutti_behind_gates + 8 * number(%rip), %r11
  jmp tutti_gate
  .set number, number + 1
  .endr
tutti_gate:
  mov tutti_whereabouts@gottpoff(%rip), %r10
  mov %rsp, %fs:(%r10)
  cmpb $0, %fs:8(%r10)
  jne 1f
  jmp *%r11
1:
  tutti_call_keeping tutti_stop_at_gate, rax, r11, r9, r8, rcx, rdx, rsi, rdi
  .irp register, rdi, rsi, rdx, rcx, r8, r9, r11, rax
  pop %\register
  .cfi_adjust_cfa_offset -8
  .endr
  jmp *%r11
  .cfi_endproc

tutti_diversion:
  sub $8, %rsp
  .cfi_startproc
  tutti_call_keeping tutti_set_out, rax, rdx
  .irp register, rdx, rax
  pop %\register
  .cfi_adjust_cfa_offset -8
  .endr
  ret
  .cfi_endproc
  .popsection
)");

namespace tutti::os {

static_assert(offsetof(Whereabouts, latest_call) == 0 &&
              offsetof(Whereabouts, stops_at_gates) == 8);

[[gnu::used]] constinit thread_local Whereabouts tutti_whereabouts;

namespace {

// They touch only their arguments, the heap, and what the rank takes along.
constexpr std::string_view stateless = R"(
  memchr memcmp memcpy memmove mempcpy memrchr memset memmem bcmp bcopy bzero __memcpy_chk
  __memmove_chk __memset_chk strlen strnlen strcmp strncmp strcpy strncpy stpcpy strcat strncat strchr
  strrchr strstr strspn strcspn strpbrk strdup strndup __strcpy_chk __strncpy_chk __strcat_chk
  malloc calloc realloc free aligned_alloc memalign posix_memalign qsort bsearch
  abs labs llabs div ldiv ldexp* frexp* modf* scalbn* copysign* finite* isinf* isnan* __isinf* __isnan*
  rand random rand_r random_r drand48* erand48* lrand48* nrand48* mrand48* jrand48*
  __errno_location __tls_get_addr pthread_getspecific GOMP_* omp_* __kmpc_* tutti_threading
)";

// Unless the program has an operator new of its own.
constexpr std::string_view stateless_in_cpp = R"(
  _Znwm* _Znam* _ZdlPv* _ZdaPv* __dynamic_cast _ZSt11_Hash_bytes* _ZSt18_Rb_tree_* _ZSt28_Rb_tree_*
  _ZSt29_Rb_tree_* _ZNSt8__detail15_List_node_base* _ZNKSt8__detail20_Prime_rehash_policy*
  _ZNSt7__cxx1112basic_string* _ZNKSt7__cxx1112basic_string* _ZNSaIcE*
)";

bool has_own_operator_new() {
  const auto code = code_holding(address_of(dlsym(RTLD_DEFAULT, "_Znwm")));
  return code && !code->file_name().starts_with("libstdc++.so");
}

bool needs_gate(std::string_view name, std::uint64_t function) {
  const LoadedCode code = code_holding(function).value_or(LoadedCode());
  if (is_listed("libm.so.6 libmvec.so.1", code.file_name()))
    return is_listed("lgamma* gamma*", name);  // They set signgam.
  if (code.file_name() == "libgcc_s.so.1")
    return is_listed("_Unwind_* __emutls_* __register_* __deregister_*", name);

  // MPI's predefined callbacks are known by their addresses.
  const bool is_callback = name.find("_fn") != name.npos || name.find("_FN") != name.npos;
  if ((is_callback && code.is_tuttis()) || is_listed(stateless, name)) return false;
  return !is_listed(stateless_in_cpp, name) || has_own_operator_new();
}

bool has_lacked_a_gate = false;

}  // namespace

std::uint64_t gate_for(std::string_view name, std::uint64_t function) {
  static auto& gates = *new std::unordered_map<std::uint64_t, std::uint64_t>;
  if (const auto known = gates.find(function); known != gates.end()) return known->second;
  const bool is_gate = function - address_of(tutti_gates) < sizeof tutti_gates;
  if (is_gate || !needs_gate(name, function)) return function;

  const std::size_t number = gates.size();
  has_lacked_a_gate |= number == tutti_behind_gates.size();
  if (has_lacked_a_gate) return function;
  tutti_behind_gates[number] = function;
  return gates[function] = address_of(tutti_gates[number]);
}

bool has_all_gates() {
  return !has_lacked_a_gate;
}

void divert_return(std::uint64_t* call) {
  Whereabouts& own = tutti_whereabouts;
  own.diverted = call;
  own.return_address = std::exchange(*call, address_of(tutti_diversion));
  own.stops_at_gates = true;
}

void undo_diversion() {
  Whereabouts& own = tutti_whereabouts;
  std::uint64_t* const call = std::exchange(own.diverted, nullptr);
  if (call == nullptr) return;
  *call = undiverted(*call);
  own.stops_at_gates = false;
}

std::uint64_t undiverted(std::uint64_t return_address) {
  return return_address == address_of(tutti_diversion) ? tutti_whereabouts.return_address
                                                       : return_address;
}

extern "C" [[gnu::used]] void tutti_stop_at_gate() {
  undo_diversion();
  come_home();
}

}  // namespace tutti::os
