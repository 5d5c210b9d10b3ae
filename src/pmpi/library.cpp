#include "pmpi/library.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <cctype>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::pmpi {

Library real;

namespace {

constexpr const char* library_variable = "TUTTI_REAL_MPI";

// For a constant that an ABI lacks.
constexpr long absent = INT_MIN;

struct Constant {
  struct Value {
    long number;
    const char* symbol = nullptr;  // if the value is the address of an object
  };

  std::size_t offset;
  std::size_t bytes;
  Value in_abi[abis.size()];
};

struct Function {
  std::size_t offset;
  const char* name;
};

constexpr Constant constants[] = {
#include "library_constants.inc"
};

constexpr Function functions[] = {
#include "library_functions.inc"
};

constexpr Widths widths_in_abi[abis.size()] = {
    {4, UINT32_MAX, 20, 2}, {8, UINTPTR_MAX, 24, 0}, {8, UINTPTR_MAX, 32, 0}};

// The file that defines MPI for this handle of dlopen, or null. Tutti's own libraries have the same
// names, and an interceptor has some of the functions.
const char* real_mpi_in(void* module) {
  void* const function = module ? dlsym(module, "PMPI_Get_version") : nullptr;
  Dl_info owner{};
  if (!function || dlsym(module, "tutti_threading") || !dladdr(function, &owner)) return nullptr;
  return owner.dli_fname;
}

const Abi& abi_of(void* module, std::string_view path) {
  if (path.substr(path.rfind('/') + 1).starts_with("libmpi_abi.")) return standard_abi;
  if (dlsym(module, "ompi_mpi_comm_world")) return open_mpi_abi;
  if (dlsym(module, "MPIR_Dup_fn")) return mpich_abi;
  throw InputError("'{}' has neither MPICH's ABI, nor Open MPI's, nor MPI 5's", path);
}

void use_library(const char* path) {
  void* const module = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  real.abi = &abi_of(module, path);
  real.module = module;
  const std::size_t abi = real.abi - abis.data();
  widths = widths_in_abi[abi];

  auto* const members = reinterpret_cast<std::byte*>(&real);
  for (const Constant& constant : constants) {
    auto [number, symbol] = constant.in_abi[abi];
    if (symbol) {
      // A program that has a copy of the object makes the library use that.
      void* const copy = dlsym(RTLD_DEFAULT, symbol);
      number = reinterpret_cast<long>(copy ? copy : dlsym(module, symbol));
    }
    std::memcpy(members + constant.offset, &number, constant.bytes);
  }
  for (const Function& function : functions) {
    void* address = dlsym(module, (std::string("PMPI_") + function.name).c_str());
    if (!address) address = dlsym(module, (std::string("PMPIX_") + function.name).c_str());
    std::memcpy(members + function.offset, &address, sizeof address);
  }
  dlerror();  // the program is not to find these failures
}

bool is_set(const char* variable) {
  return std::getenv(variable) != nullptr;
}

// Slurm's PMIx serves both families, so then it is the one that is found first.
std::vector<std::string> launchers_libraries(std::string_view user, std::string_view example) {
  if (is_set("OMPI_COMM_WORLD_SIZE")) return {"libmpi.so.40"};
  if (is_set("PMIX_RANK")) return {"libmpi.so.40", "libmpi.so.12", "libmpich.so.12"};
  if (is_set("PMI_RANK") || is_set("PMI_ID")) return {"libmpi.so.12", "libmpich.so.12"};
  if (is_set("SLURM_STEP_ID"))
    throw InputError("{} needs srun to start MPI: give it --mpi=pmix or --mpi=pmi2", user);
  throw InputError("{} needs a real launcher: mpiexec -n 4 {}", user, example);
}

bool load_library(const std::string& name) {
  void* const module = dlopen(name.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  const char* const path = real_mpi_in(module);
  if (path) use_library(path);
  if (module && !path) dlclose(module);
  return path != nullptr;
}

}  // namespace

// An interpreter loads it where a search of the global symbols does not reach.
void use_loaded_library() {
  std::vector<std::string> loaded;
  const auto add = [](dl_phdr_info* module, std::size_t /*size*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(module->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &loaded);
  for (const std::string& name : loaded) {
    void* const module = name.empty() ? nullptr : dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    const char* const path = real_mpi_in(module);
    if (module) dlclose(module);
    if (path) return use_library(path);
  }
  throw InputError("{}", no_real_library);
}

// The launcher's daemon is this process's parent, and its own library lies beside it.
void use_launchers_library(std::string_view user, std::string_view example) {
  if (const char* const given = std::getenv(library_variable)) {
    if (load_library(given)) return;
    throw InputError("{}='{}' is no MPI library that can be loaded", library_variable, given);
  }
  const std::vector<std::string> names = launchers_libraries(user, example);
  std::error_code unknown;
  const std::filesystem::path daemon =
      std::filesystem::read_symlink(fmt::format("/proc/{}/exe", getppid()), unknown);
  for (const std::filesystem::path& folder : {daemon.parent_path().parent_path() / "lib", {}}) {
    for (const std::string& name : names) {
      if (load_library(folder / name)) return;
    }
  }
  throw InputError("cannot find the launcher's MPI library, {}; put its path in {}", names.front(),
                   library_variable);
}

// "Open MPI v4.1.4, package: ..." or "MPICH Version:\t4.0.2\nMPICH Release date: ...".
std::string version() {
  constexpr std::size_t longest = 8192;
  std::string text(longest, '\0');
  int length = 0;
  real.MPI_Get_library_version(text.data(), &length);
  text.resize(text.find_first_of(std::string_view(",\n\0", 3)));
  std::string name;
  for (std::string_view word : words(text)) {
    if (word.size() > 1 && word[0] == 'v' && std::isdigit(word[1])) word.remove_prefix(1);
    if (word != "Version:") name.append(name.empty() ? "" : " ").append(word);
  }
  return name;
}

}  // namespace tutti::pmpi
