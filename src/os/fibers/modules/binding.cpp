#include "os/fibers/modules/binding.hpp"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <string_view>

#include "os/debugger.hpp"
#include "os/fibers/modules/holding.hpp"
#include "os/fibers/modules/statics.hpp"

namespace tutti::os {
namespace {

constexpr const char* binding_variable = "LD_BIND_NOW";
constexpr const char* request_variable = "TUTTI_BIND_ALL";
constexpr std::string_view own_binding = "tutti";

bool all_bound = false;

bool can_be_bound(const link_map* place) {
  const Module module(*place);
  return std::ranges::all_of(module.file().named_relocations(), [](const auto& relocation) {
    const ElfFile::Symbol& symbol = relocation.symbol;
    if (relocation.type != R_X86_64_JUMP_SLOT || !symbol.imported || symbol.weak) return true;
    const char* const name = symbol.name.data();
    return dlsym(RTLD_DEFAULT, name) != nullptr ||
           (!symbol.version.empty() &&
            dlvsym(RTLD_DEFAULT, name, symbol.version.data()) != nullptr);
  });
}

}  // namespace

void ask_for_binding(bool known_to_bind) {
  setenv(known_to_bind ? binding_variable : request_variable, own_binding.data(), 0);
}

void bind_all_if_useful(char** argv) {
  const bool is_requested = std::getenv(request_variable) != nullptr;
  unsetenv(request_variable);
  if (const char* const value = std::getenv(binding_variable); value != nullptr && *value != '\0') {
    all_bound = true;
    if (value == own_binding) unsetenv(binding_variable);
    return;
  }
  std::list<Module> modules;
  std::vector<const Module*> all;
  for (const link_map* place : private_modules_for(*Module::loaded().front()))
    all.push_back(&modules.emplace_back(*place));
  if (!(is_requested || Statics::are_worth_copying(all)) || is_debugged()) return;

  const bool is_complete = std::ranges::all_of(Module::loaded(), can_be_bound);
  dlerror();
  if (!is_complete) return;
  setenv(binding_variable, own_binding.data(), 1);
  execv(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), argv);
  unsetenv(binding_variable);
}

bool is_all_bound() {
  return all_bound;
}

}  // namespace tutti::os
