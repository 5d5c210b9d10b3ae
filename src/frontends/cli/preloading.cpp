#include "frontends/cli/preloading.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/abis.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "os/fibers/modules/libraries.hpp"
#include "os/gpu_libraries.hpp"
#include "os/inspect.hpp"

namespace tutti::cli {
namespace {

namespace fs = std::filesystem;

using LibraryNames = std::vector<std::string_view>;

// In LD_PRELOAD a space or a colon ends a path, and "$LIB" is replaced. A folder with such a name
// is reached through a descriptor, which this process keeps to the end of the run.
fs::path name_for_loader(const fs::path& folder) {
  if (folder.string().find_first_of(" :$") == std::string::npos) return folder;
  return path_that_lasts(
      os::File(open(folder.c_str(), O_PATH), "open the folder of Tutti's libraries"));
}

// Null if only the run can tell.
const Abi* choose_abi(std::string_view option, const std::vector<std::string>& named) {
  for (const Abi& abi : abis) {
    if (abi.name == option) return &abi;
  }
  for (const std::string& library : named) {
    if (const Abi* abi = abi_of_library(library)) return abi;
  }
  return nullptr;
}

// The program may ask for them itself, or through a library of its own.
bool may_need_fortran(std::string_view library) {
  const bool is_for_fortran = library.find("fort.so") != library.npos ||
                              library.starts_with("libmpi_mpifh") ||
                              library.starts_with("libmpi_use");
  return is_for_fortran || !os::is_shared_library(library);
}

void add_libraries_of(const Abi& abi, bool fortran, LibraryNames& names) {
  names.emplace_back(abi.library);
  std::ranges::copy(words(abi.stand_ins), std::back_inserter(names));
  if (!fortran || abi.fortran_library == nullptr) return;
  names.emplace_back(abi.fortran_library);
  std::ranges::copy(words(abi.fortran_stand_ins), std::back_inserter(names));
}

LibraryNames libraries_for(const Abi* abi, bool fortran) {
  LibraryNames names;
  if (abi == nullptr) {
    names.emplace_back(dispatch_library);
    for (const Abi& any : abis)
      add_libraries_of(any, true, names);
    return names;
  }
  add_libraries_of(*abi, fortran, names);
  if (abi != &mpich_abi) add_libraries_of(mpich_abi, fortran && abi == &standard_abi, names);
  return names;
}

// The commands that a rank's process runs inherit these, and Open MPI's compiler wrappers need the
// real ones. So a process gets only those that its program names.
void add_open_mpis_support(const std::vector<std::string>& named, bool all, LibraryNames& names) {
  for (const std::string_view name :
       words("libopen-pal.so.40 libopen-pal.so.80 libopen-rte.so.40")) {
    if (all || std::ranges::count(named, name) > 0) names.push_back(name);
  }
}

}  // namespace

fs::path library_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib";
}

std::string path_that_lasts(const os::File& file) {
  constexpr int clear_of_the_programs = 63;
  const int lasting = fcntl(file.descriptor(), F_DUPFD, clear_of_the_programs);
  if (lasting < 0) throw InputError("cannot keep another file open; raise 'ulimit -n'");
  return os::path_of_descriptor(getpid(), lasting);
}

void preload_libraries(const scenario::Options& options, const std::vector<scenario::App>& apps,
                       RanksAs ranks_as) {
  std::vector<std::string> named;
  if (apps.size() == 1) named = os::libraries_named_by(apps.front().path);
  const bool fibers = ranks_as == RanksAs::fibers;
  const bool fortran = !fibers || std::ranges::any_of(named, may_need_fortran) ||
                       os::opens_libraries(apps.front().path);
  const Abi* const chosen = choose_abi(options.abi, named);
  LibraryNames names = libraries_for(chosen, fortran);
  add_open_mpis_support(named, fibers && (chosen == nullptr || chosen == &open_mpi_abi), names);
  if (options.uses_gpus || options.gpus)
    names.insert(names.end(), os::gpu_libraries.begin(), os::gpu_libraries.end());
  if (fibers) names.insert(names.end(), {openmp_library, "libtutti-first.so"});

  const fs::path folder = library_folder();
  const fs::path loaders_folder = name_for_loader(folder);
  // Before version 2.34 libpthread asks to be constructed first too, and the last to ask wins.
  std::string libraries = fibers && !__GLIBC_PREREQ(2, 34) ? "libpthread.so.0" : "";
  for (const std::string_view name : names) {
    const std::string library = folder / name;
    if (access(library.c_str(), R_OK) != 0) throw InputError("'{}' is missing", library);
    libraries += (libraries.empty() ? "" : ":") + (loaders_folder / name).string();
  }
  if (const char* others = std::getenv("LD_PRELOAD")) libraries += fmt::format(":{}", others);
  setenv("LD_PRELOAD", libraries.c_str(), 1);
}

void preload_interceptor(const std::string& name) {
  const std::string library = library_folder() / name;
  if (access(library.c_str(), R_OK) != 0) throw InputError("'{}' is missing", library);
  std::string libraries = name_for_loader(library_folder()) / name;
  if (const char* others = std::getenv("LD_PRELOAD"))
    libraries.insert(0, std::string(others) + ':');
  setenv("LD_PRELOAD", libraries.c_str(), 1);
}

}  // namespace tutti::cli
