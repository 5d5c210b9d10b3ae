#include "os/threads/suitability.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <string_view>

#include "os/elf_file.hpp"
#include "os/fibers/modules/libraries.hpp"
#include "os/name_list.hpp"

namespace tutti::os {
namespace {

constexpr std::string_view openmp_libraries = "libgomp.* libomp.* libiomp5.*";
constexpr std::string_view openmp_symbols =
    "GOMP_* GOACC_* __kmpc_* __tgt_* omp_* ompc_* kmp_* kmpc_* acc_*";
constexpr std::string_view starting_threads =
    "pthread_create thrd_create _ZNSt6thread15_M_start_thread*";
constexpr std::string_view waiting_in_linux = "pipe pipe2 socket socketpair eventfd msgget semget";

bool is_cancellation_on() {
  const char* const value = std::getenv("OMP_CANCELLATION");
  return value != nullptr && strcasestr(value, "true") != nullptr;
}

// Its threads would wait in system calls of their own. Every runtime reads this variable.
bool holds_openmp_runtime(const std::string& path) {
  std::ifstream stream(path, std::ios::binary);
  std::string bytes(stream.seekg(0, std::ios::end).tellg(), '\0');
  stream.seekg(0).read(bytes.data(), std::ssize(bytes));
  constexpr std::string_view name = "OMP_MAX_ACTIVE_LEVELS";
  return memmem(bytes.data(), bytes.size(), name.data(), name.size()) != nullptr;
}

// What the file does: "uses ...".
std::optional<std::string> fault_for_threads(const std::string& path, const ElfFile& runtime,
                                             bool is_program) {
  const ElfFile file(path);
  std::vector<std::string_view> imports;
  for (const ElfFile::Symbol& symbol : file.symbols()) {
    if (symbol.imported && !symbol.weak) imports.push_back(symbol.name);
  }
  const auto import_of = [&](std::string_view names) {
    const auto found = std::ranges::find_if(imports, std::bind_front(is_listed, names));
    return found == imports.end() ? std::string_view() : *found;
  };

  if (std::ranges::any_of(file.needed_libraries(), std::bind_front(is_listed, openmp_libraries)) ||
      !import_of("GOMP_* __kmpc_*").empty()) {
    const std::vector<ElfFile::Symbol> provided = runtime.symbols();
    for (const std::string_view name : imports) {
      if (is_listed(openmp_symbols, name) &&
          !std::ranges::count(provided, name, &ElfFile::Symbol::name))
        return fmt::format("uses a part of OpenMP that Tutti does not simulate ({})", name);
    }
    if (is_cancellation_on() &&
        !import_of("GOMP_cancel __kmpc_cancel omp_get_cancellation*").empty())
      return "may cancel OpenMP's constructs (OMP_CANCELLATION)";
  }
  if (import_of(starting_threads).empty()) return std::nullopt;
  if (const auto name = import_of(waiting_in_linux); is_program && !name.empty())
    return fmt::format("starts threads that may wait for each other in Linux ({})", name);
  const bool may_hold_runtime = is_program || !import_of("pthread_attr_setaffinity_np").empty();
  if (may_hold_runtime && holds_openmp_runtime(path))
    return "has an OpenMP runtime of its own; link it with the shared libgomp or libomp";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> obstacle_to_threads(const std::string& program,
                                               const std::string& runtime) {
  const ElfFile library(runtime);
  if (const auto fault = fault_for_threads(program, library, true)) return "it " + *fault;
  for (const OwnLibrary& needed : own_libraries(program, ElfFile(program))) {
    if (needed.path.empty()) continue;
    if (const auto fault = fault_for_threads(needed.path, library, false))
      return fmt::format("it needs {}, which {}", needed.name, *fault);
  }
  return std::nullopt;
}

}  // namespace tutti::os
