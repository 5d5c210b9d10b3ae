#include "os/inspect.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <vector>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "os/draft_abi.hpp"
#include "os/elf_file.hpp"
#include "os/fibers/suitability.hpp"
#include "os/name_list.hpp"

namespace tutti::os {
namespace {

constexpr std::string_view rebuild =
    "build it with tutti-mpicc, or with MPICH or a recent Open MPI";

bool is_script(const std::string& path) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return false;
  std::ifstream file(path);
  return file.get() == '#' && file.get() == '!';
}

bool needs_library(const ElfFile& file, std::string_view prefix) {
  return std::ranges::any_of(file.needed_libraries(),
                             [&](auto name) { return name.starts_with(prefix); });
}

bool ask_own_executable(auto question) {
  try {
    return question(ElfFile("/proc/self/exe"));
  } catch (const InputError&) {  // it may be run, but not read
    return false;
  }
}

void warn_of(const std::string& doubt) {
  if (!doubt.empty()) write_error(fmt::format("tutti: warning: {}\n", doubt));
}

std::vector<std::string> readable_loaded_files() {
  std::error_code unknown;
  std::vector<std::string> paths{std::filesystem::read_symlink("/proc/self/exe", unknown)};
  const auto add = [](dl_phdr_info* file, std::size_t /*size*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(file->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &paths);
  std::erase_if(paths, [](const std::string& path) { return !std::ifstream(path); });
  return paths;
}

// Whichever way its ranks run, the program must load Tutti in place of its MPI library.
void require_known_abi(const std::string& path, const ElfFile& file) {
  const std::vector<ElfFile::Symbol> symbols = file.symbols();
  const auto needs = [&](std::string_view prefix) { return needs_library(file, prefix); };
  const auto has_symbol = [&](std::string_view prefix) {
    return std::ranges::any_of(symbols,
                               [&](auto& symbol) { return symbol.name.starts_with(prefix); });
  };

  // smpicc makes a shared library that has a main.
  const bool is_library = file.segment(PT_INTERP) == nullptr;
  const bool has_main = std::ranges::count(symbols, "main", &ElfFile::Symbol::name) > 0;
  if (needs("libsimgrid") || (is_library && has_main && !needs("libmpi")))
    throw InputError("'{}' is built with smpicc; {}", path, rebuild);
  if (needs("libmpi.so.20") || (needs("libmpi.so.12") && has_symbol("ompi_mpi_")))
    throw InputError("'{}' is built for an Open MPI before 3.0; {}", path, rebuild);
  if (file.needed_libraries().empty())
    throw InputError("'{}' is linked statically; link it again without -static", path);
  if (is_library) throw InputError("'{}' is a shared library, not a program", path);
}

}  // namespace

std::optional<std::string> inspect_program(const std::string& path) {
  if (is_script(path)) return "it is a script";
  const ElfFile file(path);
  require_known_abi(path, file);
  const std::vector<OwnLibrary> libraries = own_libraries(path, file);
  warn_of(check_standard_abi(path));
  for (const OwnLibrary& library : libraries) {
    if (!library.path.empty()) warn_of(check_standard_abi(library.path));
  }
  const auto needs_mpi = [](const OwnLibrary& library) {
    return !library.path.empty() && needs_library(ElfFile(library.path), "libmpi");
  };
  if (!needs_library(file, "libmpi") && std::ranges::none_of(libraries, needs_mpi))
    return "it is not linked with MPI itself";
  return obstacle_to_fibers(file, libraries);
}

void require_shared_mpi(const std::string& path) {
  if (is_script(path)) return;
  const ElfFile file(path);
  require_known_abi(path, file);
  // A linker exports none of a static MPI's functions unless it is asked to, so this sees only
  // some.
  for (const ElfFile::Symbol& symbol : file.symbols()) {
    if (symbol.name == "PMPI_Init" && !symbol.imported)
      throw InputError("'{}' has its MPI linked in statically; link it with the shared one", path);
  }
}

std::vector<std::string> libraries_named_by(const std::string& path) {
  if (is_script(path)) return {};
  const ElfFile file(path);
  const std::vector<std::string_view> names = file.needed_libraries();
  return {names.begin(), names.end()};
}

bool opens_libraries(const std::string& path) {
  return std::ranges::count(ElfFile(path).symbols(), "dlopen", &ElfFile::Symbol::name) > 0;
}

// The C++ bindings import it whether or not the program has a use for it.
bool spawns_ranks(const std::string& path) {
  if (is_script(path)) return false;
  const ElfFile file(path);
  const auto has = [symbols = file.symbols()](std::string_view names) {
    return std::ranges::any_of(symbols, [=](auto& each) { return is_listed(names, each.name); });
  };
  return has("MPI_Comm_spawn* mpi_comm_spawn*") && !has("_ZN3MPI* _ZNK3MPI*");
}

bool is_linked_with_mpi() {
  return ask_own_executable([](const ElfFile& file) { return needs_library(file, "libmpi"); });
}

bool starts_mpi() {
  constexpr std::string_view starters =
      "MPI_Init MPI_Init_thread MPI_Session_init mpi_init_* mpi_session_init_*";
  return ask_own_executable([=](const ElfFile& file) {
    return std::ranges::any_of(file.symbols(), [=](const ElfFile::Symbol& symbol) {
      return is_listed(starters, symbol.name);
    });
  });
}

void require_no_other_mpi() {
  if (dlopen("libmpi_abi.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
    for (const std::string& path : readable_loaded_files())
      check_standard_abi(path);
  }
  if (dlopen("libmpi.so.20", RTLD_LAZY | RTLD_NOLOAD))
    throw InputError("its program is built for an Open MPI before 3.0; {}", rebuild);
  dlerror();  // the program is not to find these failures
}

}  // namespace tutti::os
