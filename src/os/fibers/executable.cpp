#include "os/fibers/executable.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/input_error.hpp"
#include "os/fibers/libraries.hpp"
#include "os/fibers/suitability.hpp"

namespace tutti::os {
namespace {

// The linker copies these into most programs that name them. With -fPIC they stay in their library.
constexpr std::array library_variables = {
    "stdin",   "stdout",    "stderr",  "optarg",   "opterr",    "optind",    "optopt",
    "environ", "__environ", "signgam", "_ZSt3cin", "_ZSt4cout", "_ZSt4cerr", "_ZSt4clog"};

Range find_variable(const char* name) {
  void* const address = dlsym(RTLD_DEFAULT, name);
  Dl_info library{};
  void* symbol = nullptr;
  dladdr1(address, &library, &symbol, RTLD_DL_SYMENT);
  return {address_of(address), symbol ? static_cast<const Elf64_Sym*>(symbol)->st_size : 0};
}

// A program with a loader of its own may have other libraries than those that were inspected.
std::vector<Module> own_modules() {
  std::vector<Module> modules;
  modules.push_back(Module::executable());
  const std::vector<OwnLibrary> libraries = loaded_own_libraries(modules.front().file());
  if (libraries.empty()) return modules;
  if (const auto obstacle = obstacle_to_fibers(modules.front().file(), libraries))
    throw InputError("the program needs '--ranks-as processes': {}", *obstacle);
  for (const dl_phdr_info& place : Module::loaded()) {
    if (std::ranges::count(libraries, place.dlpi_name, &OwnLibrary::path) > 0)
      modules.emplace_back(place.dlpi_name, place);
  }
  return modules;
}

}  // namespace

Executable::Executable(const Program& program)
    : modules_(own_modules()), main_(program.main), legacy_init_(program.legacy_init) {
  for (const Module& module : modules_)
    std::ranges::copy(module.file().symbols(), std::back_inserter(symbols_));
}

std::vector<Variables> Executable::variables() const {
  std::vector<Variables> all;
  const auto add = [&](const Variables& variables) {
    const auto has_it = [&](auto& other) { return other.range.holds(variables.range.begin); };
    if (variables.range.size > 0 && std::ranges::none_of(all, has_it)) all.push_back(variables);
  };

  for (const Module& module : modules_)
    std::ranges::for_each(module.variables(), add);
  if (fortran_) std::ranges::for_each(fortran_->variables(), add);
  for (const char* name : library_variables) {
    if (imports(name) && !holds(dlsym(RTLD_DEFAULT, name))) add({.range = find_variable(name)});
  }
  return all;
}

bool Executable::imports(std::string_view name) const {
  return std::ranges::any_of(symbols_, [&](const ElfFile::Symbol& symbol) {
    return symbol.imported && symbol.name == name;
  });
}

bool Executable::holds(const void* address) const {
  return std::ranges::any_of(modules_, [&](const Module& module) { return module.holds(address); });
}

bool Executable::needs_executable_stack() const {
  return std::ranges::any_of(modules_, [](const Module& module) {
    const Elf64_Phdr* const stack = module.file().segment(PT_GNU_STACK);
    return stack != nullptr && (stack->p_flags & PF_X) != 0;
  });
}

int Executable::run(int argc, char** argv) const {
  if (fortran_) fortran_->construct(argc, argv);
  if (legacy_init_ != nullptr)
    legacy_init_(argc, argv, environ);
  else
    modules_.front().construct(argc, argv);
  return main_(argc, argv, environ);
}

void Executable::run_destructors() const {
  for (const Module& module : modules_)
    module.destruct();
  if (fortran_) fortran_->destruct();
}

}  // namespace tutti::os
