#include "os/fibers/modules/executable.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/input_error.hpp"
#include "os/fibers/modules/holding.hpp"
#include "os/fibers/modules/imports.hpp"
#include "os/fibers/suitability.hpp"
#include "os/workers/whereabouts.hpp"

namespace tutti::os {
namespace {

// The linker copies these into most programs that name them. With -fPIC they stay in their library.
constexpr std::array library_variables = {"stdin",
                                          "stdout",
                                          "stderr",
                                          "optarg",
                                          "opterr",
                                          "optind",
                                          "optopt",
                                          "environ",
                                          "__environ",
                                          "signgam",
                                          "_ZSt3cin",
                                          "_ZSt4cout",
                                          "_ZSt4cerr",
                                          "_ZSt4clog",
                                          "MPI_F_STATUS_IGNORE",
                                          "MPI_F_STATUSES_IGNORE",
                                          "MPI_F08_STATUS_IGNORE",
                                          "MPI_F08_STATUSES_IGNORE"};

std::uint64_t size_of_variable(void* address) {
  Dl_info library{};
  void* symbol = nullptr;
  dladdr1(address, &library, &symbol, RTLD_DL_SYMENT);
  return symbol != nullptr ? static_cast<const Elf64_Sym*>(symbol)->st_size : 0;
}

}  // namespace

int call_main(Program::Main main, int argc, char** argv) {
  const int status = main(argc, argv, environ);
  come_home();
  return status;
}

Executable::Executable(const Program& program, bool is_forced)
    : is_forced_(is_forced), main_(program.main), legacy_init_(program.legacy_init) {
  for (const link_map* place : programs_modules())
    first_.push_back(&adopt(*place));

  // A program with a loader of its own may have other libraries than those that were inspected.
  for (const Module& module : modules_) {
    if (const auto fault = fault_of(module.file())) {
      throw InputError("the program needs '--ranks-as processes': '{}' {}", module.file().path(),
                       *fault);
    }
    for (const ElfFile::Symbol& symbol : module.file().symbols()) {
      if (symbol.imported) imports_.insert(symbol.name);
    }
  }
  may_load_ = imports_.contains("dlopen");
}

const Module& Executable::adopt(const link_map& place) {
  const Module& module = modules_.emplace_back(place);
  rebind_imports(module, is_forced_);
  return module;
}

const Module* Executable::find(const link_map& place) const {
  const auto found =
      std::ranges::find_if(modules_, [&](const Module& each) { return &each.place() == &place; });
  return found == modules_.end() ? nullptr : &*found;
}

const Module* Executable::module_at(const void* address) const {
  const std::uint64_t original = original_address(address_of(address));
  const auto found = std::ranges::find_if(
      modules_, [=](const Module& each) { return each.image().holds(original); });
  return found == modules_.end() ? nullptr : &*found;
}

std::vector<Range> Executable::loose_variables() const {
  std::vector<Range> all;
  for (const char* name : library_variables) {
    void* const address = imports(name) ? dlsym(RTLD_DEFAULT, name) : nullptr;
    const bool is_new = std::ranges::count(all, address_of(address), &Range::begin) == 0;
    if (address != nullptr && is_new && !holds(address))
      all.push_back({address_of(address), size_of_variable(address)});
  }
  return all;
}

std::uint64_t Executable::bytes_of_thread_locals() const {
  std::uint64_t bytes = 0;
  for (const Module* module : first_)
    bytes += module->thread_locals().size;
  return bytes;
}

bool Executable::needs_executable_stack() const {
  return std::ranges::any_of(modules_, [](const Module& module) {
    const Elf64_Phdr* const stack = module.file().segment(PT_GNU_STACK);
    return stack != nullptr && (stack->p_flags & PF_X) != 0;
  });
}

void Executable::reset_thread_locals(RankState& state) const {
  std::ranges::for_each(first_, &Module::reset_thread_locals);
  if (const OpenedModules* const opened = state.find<OpenedModules>()) {
    for (const auto& entry : opened->entries)
      entry.module->reset_thread_locals();
  }
}

void Executable::construct_libraries(int argc, char** argv) const {
  first_.back()->construct_early(argc, argv);
  std::for_each(first_.begin(), first_.end() - 1,
                [=](const Module* library) { library->construct(argc, argv); });
}

int Executable::run(int argc, char** argv) const {
  if (legacy_init_ != nullptr)
    in_running_copy(legacy_init_)(argc, argv, environ);
  else
    first_.back()->construct(argc, argv);
  return call_main(in_running_copy(main_), argc, argv);
}

// A destructor may close a module.
void Executable::run_destructors(RankState& state) const {
  first_.back()->destruct();
  OpenedModules* const opened = state.find<OpenedModules>();
  for (std::size_t left = opened == nullptr ? 0 : opened->entries.size(); left-- > 0;) {
    if (std::exchange(opened->entries[left].uses, 0) > 0) opened->entries[left].module->destruct();
  }
  std::for_each(first_.rbegin() + 1, first_.rend(), std::mem_fn(&Module::destruct));
}

}  // namespace tutti::os
