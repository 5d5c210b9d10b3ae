#include "os/fibers/guards.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "os/fibers/fibers.hpp"
#include "os/fibers/needs.hpp"
#include "os/fibers/process.hpp"
#include "os/name_list.hpp"
#include "os/program_state.hpp"
#include "os/real.hpp"

// Guard number N is the Nth piece of 16 bytes. It saves the arguments, has them checked, and jumps
// to the function, whatever its type.
extern "C" [[gnu::visibility("hidden")]] char tutti_guards[256][16];
asm(R"(
  .pushsection .text
  .balign 16
tutti_guards:
  .set number, 0
  .rept 256
  .balign 16
  mov $number, %r11d
  jmp tutti_guard
  .set number, number + 1
  .endr
tutti_guard:
  .cfi_startproc
  .irp register, rax, r9, r8, rcx, rdx, rsi, rdi
  push %\register
  .cfi_adjust_cfa_offset 8
  .endr
  mov %r11, %rdi
  mov %rsp, %rsi
  call tutti_check_call
  mov %rax, %r11
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
  pop %\register
  .cfi_adjust_cfa_offset -8
  .endr
  jmp *%r11
  .cfi_endproc
  .popsection
)");

namespace tutti::os {
namespace {

struct Guard {
  std::string name;
  void* function;
  const Need* need;  // null if it takes a path
};

std::vector<Guard>& guards() {
  static auto* const all = new std::vector<Guard>;
  return *all;
}

constexpr std::string_view taking_paths = "fopen fopen64 open open64 __open_2 opendir readlink";

struct OwnProcessPath {
  std::string text;
};

// Linux knows a rank by another id than getpid gives.
void mend_path(Process& process, std::uint64_t& argument) {
  constexpr std::string_view folder = "/proc/";
  const auto* const text = reinterpret_cast<const char*>(argument);
  if (text == nullptr || !std::string_view(text).starts_with(folder)) return;
  const std::string_view rest = text + folder.size();
  const std::string_view id = rest.substr(0, rest.find('/'));
  if (id != std::to_string(process.id())) return;
  std::string& path = process.state().get<OwnProcessPath>().text;
  path = fmt::format("/proc/self{}", rest.substr(id.size()));
  argument = address_of(path.c_str());
}

const Need* need_that_stops(std::string_view name, bool is_forced) {
  for (const Need& need : needs()) {
    const bool stops =
        need.call == Need::Call::stops || (need.call == Need::Call::stops_auto && !is_forced);
    if (stops && is_listed(need.names, name)) return &need;
  }
  return nullptr;
}

}  // namespace

// The child of a fork is a plain process.
extern "C" [[gnu::used]] void* tutti_check_call(std::size_t number, CallArguments& arguments) {
  const auto& [name, function, need] = guards()[number];
  Process* const process = Process::of_running_rank();
  if (process != nullptr && need == nullptr) mend_path(*process, arguments[0]);
  if (process != nullptr && need != nullptr && (need->when == nullptr || need->when(arguments)))
    process->fibers().refuse(fmt::format("{} ({})", need->what, name));
  return function;
}

void* guard_for(const ElfFile::Symbol& symbol, bool is_forced) {
  const Need* const need = need_that_stops(symbol.name, is_forced);
  if (need == nullptr && !is_listed(taking_paths, symbol.name)) return nullptr;
  std::vector<Guard>& all = guards();
  const std::size_t number = std::ranges::find(all, symbol.name, &Guard::name) - all.begin();
  if (number == all.size()) {
    // An executable at a fixed address may offer a stub, which would lead back to the guard.
    void* function = dlsym(RTLD_DEFAULT, symbol.name.data());
    if (is_in_executable(address_of(function))) function = find_real(symbol.name.data());
    if (function == nullptr || number == std::size(tutti_guards)) return nullptr;
    all.push_back({std::string(symbol.name), function, need});
  }
  return tutti_guards[number];
}

}  // namespace tutti::os
