#include "os/draft_abi.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "os/elf_file.hpp"

namespace tutti::os {
namespace {

constexpr std::string_view abi_library = "libmpi_abi.so.1";
constexpr std::string_view system_folders =
    "/usr/local/lib:/usr/lib/x86_64-linux-gnu:/usr/lib64:/usr/lib";

// Both drafts call themselves version 1.0. Intel's has MPI_Abi_get_version and MPI_Comm_toint, but
// neither has this function of MPI 5.0.
constexpr std::string_view final_function = "MPI_Abi_get_fortran_booleans";

bool is_only_in_final(std::string_view name) {
  return name == final_function;
}

// MPICH's draft still has the conversions to and from Fortran's handles.
bool is_only_in_draft(std::string_view name) {
  return name.ends_with("_c2f") || name.ends_with("_f2c");
}

// The draft's three values for `whence` are all valid in the final ABI, and all mean another place.
bool seeks(std::string_view name) {
  return name.starts_with("MPI_File_seek");
}

std::optional<std::string_view> find_function(const ElfFile& file, bool imported,
                                              bool (*is_wanted)(std::string_view)) {
  for (const ElfFile::Symbol& symbol : file.symbols()) {
    const std::string_view name = symbol.name.substr(symbol.name.starts_with("PMPI_") ? 1 : 0);
    if (symbol.imported == imported && !symbol.weak && name.starts_with("MPI_") && is_wanted(name))
      return name;
  }
  return std::nullopt;
}

// The folders that the linker wrote into the file come first, as they say what it was built with.
std::optional<std::string> find_abi_library(const std::string& path, const ElfFile& file) {
  const char* const users_folders = std::getenv("LD_LIBRARY_PATH");
  const std::string folders = fmt::format("{}:{}:{}", file.library_folders(),
                                          users_folders ? users_folders : "", system_folders);
  std::error_code unknown;
  const std::string origin = std::filesystem::canonical(path, unknown).parent_path();
  for (const std::string_view folder : split_at_any(folders, ":")) {
    std::string library = fmt::format("{}/{}", folder, abi_library);
    for (const std::string_view variable : {"$ORIGIN", "${ORIGIN}"}) {
      if (library.starts_with(variable)) library.replace(0, variable.size(), origin);
    }
    if (std::filesystem::is_regular_file(library, unknown)) return library;
  }
  return std::nullopt;
}

[[noreturn]] void refuse_as_draft(const std::string& path, std::string_view evidence) {
  throw InputError(
      "'{}' is built for a draft of MPI's standard ABI, as in MPICH 4.3 and Intel MPI 2021.17: {}. "
      "The draft's constants are not those of MPI 5.0; build it with tutti-mpicc, with MPICH 5, or "
      "without -mpi-abi",
      path, evidence);
}

}  // namespace

std::string check_standard_abi(const std::string& path) {
  const ElfFile file(path);
  const std::vector<std::string_view> needs = file.needed_libraries();
  if (std::ranges::count(needs, "libmpi_abi.so.0") > 0)
    refuse_as_draft(path, "it needs libmpi_abi.so.0");
  if (std::ranges::count(needs, abi_library) == 0) return {};
  if (find_function(file, true, is_only_in_final)) return {};

  if (const std::optional<std::string> library = find_abi_library(path, file)) {
    if (find_function(ElfFile(*library), false, is_only_in_final)) return {};
    refuse_as_draft(path, fmt::format("'{}' lacks {}", *library, final_function));
  }
  if (const auto function = find_function(file, true, is_only_in_draft))
    refuse_as_draft(path, fmt::format("it calls {}", *function));
  const auto function = find_function(file, true, seeks);
  if (!function) return {};

  // By default, the drafts' compiler wrappers name their folder in the file. Some builds of MPICH 5
  // name none.
  std::string doubt = fmt::format(
      "'{}' calls {}, which goes to the wrong place if it was built for a draft of MPI's standard "
      "ABI, as in MPICH 4.3 and Intel MPI 2021.17. To show which it is, put the {} that it was "
      "built with on LD_LIBRARY_PATH",
      path, *function, abi_library);
  if (file.library_folders().find("mpi") != std::string_view::npos) throw InputError("{}", doubt);
  return doubt;
}

}  // namespace tutti::os
