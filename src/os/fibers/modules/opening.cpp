#include "os/fibers/modules/opening.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "base/input_error.hpp"
#include "os/fibers/children.hpp"
#include "os/fibers/fibers.hpp"
#include "os/fibers/modules/binding.hpp"
#include "os/fibers/modules/holding.hpp"
#include "os/fibers/modules/loader_queries.hpp"
#include "os/fibers/process.hpp"
#include "os/fibers/suitability.hpp"
#include "os/fibers/thread_locals.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

// No rank closes a module so often.
constexpr std::int64_t for_good = std::int64_t{1} << 32;

// Whether a library has been loaded whose functions are looked up only when they are called.
bool has_lazy_library = false;

// Those that the loader would never unload, or that others may have come to rely on.
std::set<const Module*>& lasting_modules() {
  static std::set<const Module*> modules;
  return modules;
}

bool is_lasting(const ElfFile& file) {
  const auto ties_it = [](const ElfFile::Symbol& symbol) {
    return symbol.unique || symbol.name.starts_with("__cxa_thread_atexit");
  };
  return (file.tag(DT_FLAGS_1) & DF_1_NODELETE) != 0 ||
         std::ranges::any_of(file.symbols(), ties_it);
}

// The rank would resolve a lazy call to the original, and not to its own copy.
void* load_now_or_lazily(Process& process, const std::string& name, int flags,
                         const Module& caller) {
  const int eager = (flags & ~RTLD_BINDING_MASK) | RTLD_NOW;
  if (void* const handle = load_held(name, eager, caller)) return handle;
  if ((flags & RTLD_NOW) != 0) return nullptr;
  const std::string error = dlerror();
  const bool is_bound = is_all_bound() || process.fibers().statics().has_copies();
  if (is_bound && error.find("undefined symbol") != std::string::npos)
    throw InputError("loads a library that lacks a function ({})", error);
  void* const handle = load_held(name, flags, caller);
  has_lazy_library |= handle != nullptr;
  return handle;
}

std::vector<const link_map*> modules_behind(void* handle) {
  link_map* root = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, &root);
  return private_modules_for(*root);
}

void adopt_new(Process& process, const std::vector<const link_map*>& places, int flags) {
  std::vector<const Module*> modules;
  for (const link_map* place : places) {
    if (process.executable().find(*place) != nullptr) continue;
    const Module& module = *modules.emplace_back(&process.executable().adopt(*place));
    if (const auto fault = fault_of(module.file()))
      throw InputError("loads '{}', which {}", module.file().path(), *fault);
    if (is_lasting(module.file())) lasting_modules().insert(&module);
  }
  if (modules.empty()) return;
  const bool may_be_called_lazily = (flags & RTLD_GLOBAL) != 0 && !is_all_bound();
  process.fibers().add_modules(modules, !has_lazy_library && !may_be_called_lazily);
}

// All get their first values before any is constructed.
void enter_modules(Process& process, const std::vector<const link_map*>& places, int flags) {
  std::vector<const Module*> modules;
  for (const link_map* place : places) {
    const Module* const module = process.executable().find(*place);
    if (std::ranges::count(process.executable().first_modules(), module) == 0)
      modules.push_back(module);
  }
  const bool lasts =
      (flags & (RTLD_GLOBAL | RTLD_NODELETE)) != 0 ||
      std::ranges::any_of(modules, [](auto* module) { return lasting_modules().contains(module); });

  std::vector<const Module*> fresh;
  auto& entries = process.state().get<OpenedModules>().entries;
  for (const Module* module : modules) {
    auto entry = std::ranges::find(entries, module, &OpenedModules::Entry::module);
    const bool is_known = entry != entries.end();
    if (!is_known) entry = entries.insert(entry, {module});
    if (entry->uses == 0) {
      if (module->file().has_changed())
        throw InputError("loads '{}' again after it has changed", module->file().path());
      process.fibers().statics().initialise(*module, is_known);
      ThreadLocals::reset_in_all_threads(*module);
      fresh.push_back(module);
    }
    entry->uses = std::max(entry->uses + 1, lasts ? for_good : 0);
  }
  for (const Module* module : fresh)
    module->construct(process.argument_count(), process.arguments());
}

bool is_open_in(Process& process, const link_map& place) {
  const Module* const module = process.executable().find(place);
  const auto& entries = process.state().get<OpenedModules>().entries;
  const auto entry = std::ranges::find(entries, module, &OpenedModules::Entry::module);
  return std::ranges::count(process.executable().first_modules(), module) > 0 ||
         (entry != entries.end() && entry->uses > 0);
}

void* open_for_rank(Process& process, std::string name, int flags, const Module& caller) {
  // The loader knows a library by its name, and ranks may be in different folders.
  std::error_code unknown;
  if (name.find('/') != std::string::npos && name[0] != '$')
    name = std::filesystem::absolute(name, unknown);

  void* handle = call_loader_as(&caller, reinterpret_cast<void*>(TUTTI_REAL(dlopen)), name.c_str(),
                                at_address(flags | RTLD_NOLOAD));
  const bool only_asks = (flags & RTLD_NOLOAD) != 0;
  if (handle == nullptr && !only_asks) {
    // The loader cannot tell ranks on different workers apart, so its locks would not hold.
    Away* const away = process.fibers().away();
    constexpr double longest_burst = 3;
    if (away != nullptr) away->workers().pause(longest_burst);
    handle = load_now_or_lazily(process, name, flags, caller);
    if (away != nullptr) away->workers().resume();
  }
  if (handle == nullptr) return nullptr;

  const std::vector places = modules_behind(handle);
  if (only_asks && !places.empty() && !is_open_in(process, *places.back())) return nullptr;
  adopt_new(process, places, flags);
  enter_modules(process, places, flags);
  dlerror();
  return handle;
}

void* open_library(const char* name, int flags) {
  if (name == nullptr || *name == '\0') return dlopen(name, flags);
  Process& process = *Process::of_run();
  const Module* caller = process.executable().module_at(__builtin_return_address(0));
  if (caller == nullptr) caller = process.executable().first_modules().back();
  try {
    return open_for_rank(process, name, flags, *caller);
  } catch (const InputError& error) {
    process.fibers().refuse(error.what());
  }
}

int close_library(void* handle) {
  Process& process = *Process::of_run();
  const std::vector places = modules_behind(handle);
  std::for_each(places.rbegin(), places.rend(), [&](const link_map* place) {
    auto& entries = process.state().get<OpenedModules>().entries;
    const auto entry = std::ranges::find(entries, process.executable().find(*place),
                                         &OpenedModules::Entry::module);
    if (entry != entries.end() && entry->uses > 0 && --entry->uses == 0) entry->module->destruct();
  });
  return 0;
}

// A module's destructors call it, to run what the module has given to atexit.
void finalise(void* module) {
  Process::of_run()->run_handlers_of(module);
  forget_fork_handlers(module);
}

}  // namespace

std::span<const Replacement> opening_functions() {
  static const std::array table = std::to_array<Replacement>(
      {{"dlopen", open_library}, {"dlclose", close_library}, {"__cxa_finalize", finalise}});
  return table;
}

}  // namespace tutti::os
