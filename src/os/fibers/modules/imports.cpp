#include "os/fibers/modules/imports.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "base/code/loaded_code.hpp"
#include "os/fibers/children.hpp"
#include "os/fibers/guards.hpp"
#include "os/fibers/modules/libraries.hpp"
#include "os/fibers/modules/loader_queries.hpp"
#include "os/fibers/modules/opening.hpp"
#include "os/fibers/process.hpp"
#include "os/workers/gates.hpp"

namespace tutti::os {
namespace {

// A library of the program's own may have a function of the same name.
bool is_from_shared_library(const ElfFile::Symbol& symbol) {
  if (!symbol.library.empty()) return is_shared_library(symbol.library);
  const auto code = code_holding(address_of(dlsym(RTLD_DEFAULT, symbol.name.data())));
  return code && is_shared_library(code->file_name());
}

void for_each_import(const Module& module, auto visit) {
  const bool is_code_constant = !module.file().has_text_relocations();
  for (const ElfFile::Relocation& each : module.file().named_relocations()) {
    const bool is_address = each.type == R_X86_64_JUMP_SLOT || each.type == R_X86_64_GLOB_DAT ||
                            (each.type == R_X86_64_64 && each.addend == 0 && is_code_constant);
    if (is_address && each.symbol.imported) visit(each, module.bias() + each.address);
  }
}

void bind(std::uint64_t place, std::uint64_t function) {
  make_writable({place, sizeof function});
  set_word(place, function);
}

void rebind(const Module& module, auto choose) {
  for_each_import(module, [&](const ElfFile::Relocation& each, std::uint64_t place) {
    void* const function = choose(each.symbol);
    if (function != nullptr && is_from_shared_library(each.symbol))
      bind(place, address_of(function));
  });
}

}  // namespace

void* replacement_for(std::string_view name) {
  for (const std::span table : {opening_functions(), loader_queries(), child_functions()}) {
    if (const auto found = std::ranges::find(table, name, &Replacement::name); found != table.end())
      return found->function;
  }
  return nullptr;
}

void rebind_imports(const Module& module, bool is_forced) {
  rebind(module, [=](const ElfFile::Symbol& symbol) {
    void* const replacement = replacement_for(symbol.name);
    return replacement != nullptr ? replacement : guard_for(symbol, is_forced);
  });
}

void add_gates(const Module& module) {
  for_each_import(module, [](const ElfFile::Relocation& each, std::uint64_t place) {
    const std::uint64_t target = word_at(place);
    if (each.type != R_X86_64_JUMP_SLOT && !each.symbol.is_function) return;
    if (target == 0 || Process::of_run()->executable().holds(at_address(target))) return;
    if (const std::uint64_t gate = gate_for(each.symbol.name, target); gate != target)
      bind(place, gate);
  });
}

void add_gates_to_shared_libraries() {
  for (const link_map* place : Module::loaded()) {
    const std::string_view path = place->l_name;
    if (is_gated_library(path.substr(path.rfind('/') + 1))) add_gates(Module(*place));
  }
}

void rebind_shared_libraries(bool has_copies) {
  for (const link_map* place : Module::loaded()) {
    const std::string_view path = place->l_name;
    if (has_copies && path.find("/libgcc_s.so") != std::string_view::npos)
      rebind(Module(*place), [](const auto& symbol) { return replacement_for(symbol.name); });
    if (path.find("/libstdc++.so") != std::string_view::npos) {
      rebind(Module(*place), [](const auto& symbol) {
        return symbol.name == "putwc" || symbol.name == "getwc" ? guard_for(symbol, true) : nullptr;
      });
    }
  }
}

}  // namespace tutti::os
