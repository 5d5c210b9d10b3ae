#include "os/fibers/suitability.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/fibers/known_functions.hpp"

namespace tutti::os {
namespace {

// Libraries and symbols that deserve a better explanation than "unknown".
struct Obstacle {
  std::string_view names;
  std::string_view what;
  std::string_view advice;
};

constexpr std::array obstacles = {
    Obstacle{"libgomp.* libomp.* libiomp5.* GOMP_* __kmpc_*", "uses OpenMP",
             "build it without -fopenmp"},
    Obstacle{"pthread_create thrd_create clone _ZNSt6thread15_M_start_thread* libtbb.*",
             "starts threads", "build it without threads"},
    Obstacle{"libifcore* libflang*", "needs a Fortran library other than GNU's",
             "build it with tutti-mpif90"},
    Obstacle{"_gfortran_st_wait*", "uses Fortran's asynchronous input or output",
             "leave out ASYNCHRONOUS and WAIT"},
    Obstacle{"libasan.* libtsan.* liblsan.* libubsan.*", "is built with a sanitizer",
             "build it without -fsanitize"},
    Obstacle{"mcount _mcount __fentry__ __monstartup", "is built for gprof",
             "build it without -pg"},
    Obstacle{"dlopen dlmopen", "loads libraries while it runs", "link their code into the program"},
    Obstacle{"alarm ualarm setitimer timer_create _gfortran_alarm_*", "sets a timer in real time",
             "compare MPI_Wtime with a deadline instead"},
    Obstacle{"wprintf __wprintf_chk vwprintf putwchar getwchar wscanf __isoc99_wscanf _ZSt4wcin "
             "_ZSt5wcout _ZSt5wcerr _ZSt5wclog",
             "uses the standard streams with wide characters", "use narrow ones"},
    Obstacle{"_ZNSt6locale6globalERKS_", "sets the global C++ locale", "imbue each stream instead"},
};

std::optional<std::string> explain(std::string_view name) {
  for (const Obstacle& obstacle : obstacles) {
    if (is_listed(obstacle.names, name))
      return fmt::format("{} ({}); {}", obstacle.what, name, obstacle.advice);
  }
  return std::nullopt;
}

// What the file does that fibers cannot allow: "starts threads (...)".
std::optional<std::string> fault_of(const ElfFile& file) {
  for (const std::string_view library : file.needed_libraries()) {
    if (auto reason = explain(library)) return reason;
  }

  std::vector<ElfFile::Symbol> imports;
  for (const ElfFile::Symbol& symbol : file.symbols()) {
    if (!symbol.imported && symbol.name == "malloc")
      return "defines its own malloc; build it with the C library's";
    if (!symbol.imported || symbol.weak) continue;
    if (auto reason = explain(symbol.name)) return reason;
    imports.push_back(symbol);
  }
  for (const ElfFile::Symbol& symbol : imports) {
    if (is_c_library(symbol.library) && !is_known_c_function(symbol.name))
      return fmt::format("uses {}, whose state they would share", symbol.name);
  }
  return std::nullopt;
}

// The compiler gives every library one, which only calls a hook for transactional memory.
bool has_constructors(const ElfFile& library) {
  const auto from_compiler =
      std::ranges::count(library.symbols(), "_ITM_registerTMCloneTable", &ElfFile::Symbol::name);
  return library.tag(DT_INIT_ARRAYSZ) > from_compiler * sizeof(void*);
}

// Constructors have run before Tutti takes over, and what they have made cannot be copied.
std::optional<std::string> fault_of_library(const OwnLibrary& library) {
  if (library.path.empty()) return "cannot be found";
  const ElfFile file(library.path);
  if (auto fault = fault_of(file)) return fault;
  if (!has_constructors(file)) return std::nullopt;
  return "has constructors, whose results they would share; link that library statically, which "
         "gives each rank its own";
}

}  // namespace

std::optional<std::string> obstacle_to_fibers(const ElfFile& program,
                                              const std::vector<OwnLibrary>& libraries) {
  if (const auto fault = fault_of(program)) return "it " + *fault;
  for (const OwnLibrary& library : libraries) {
    if (const auto fault = fault_of_library(library))
      return fmt::format("it needs {}, which {}", library.name, *fault);
  }
  return std::nullopt;
}

}  // namespace tutti::os
