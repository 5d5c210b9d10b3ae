#include "os/fibers/suitability.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/name_list.hpp"

namespace tutti::os {
namespace {

// Libraries and symbols that take charge of the whole process.
struct Obstacle {
  std::string_view names;
  std::string_view what;
  std::string_view advice;
};

constexpr std::array obstacles = {
    Obstacle{"libasan.* libtsan.* liblsan.* libubsan.*", "is built with a sanitizer",
             "build it without -fsanitize"},
    Obstacle{"mcount _mcount __fentry__ __monstartup", "is built for gprof",
             "build it without -pg"},
};

std::optional<std::string> explain(std::string_view name) {
  for (const Obstacle& obstacle : obstacles) {
    if (is_listed(obstacle.names, name))
      return fmt::format("{} ({}); {}", obstacle.what, name, obstacle.advice);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> fault_of(const ElfFile& module) {
  for (const std::string_view library : module.needed_libraries()) {
    if (auto reason = explain(library)) return reason;
  }
  for (const ElfFile::Symbol& symbol : module.symbols()) {
    if (!symbol.imported && symbol.name == "malloc")
      return "defines its own malloc; build it with the C library's";
    if (!symbol.imported || symbol.weak) continue;
    if (auto reason = explain(symbol.name)) return reason;
  }
  if ((module.tag(DT_FLAGS_1) & DF_1_INITFIRST) != 0)
    return "must be constructed first; link it without -z initfirst";
  return std::nullopt;
}

std::optional<std::string> obstacle_to_fibers(const ElfFile& program,
                                              const std::vector<OwnLibrary>& libraries) {
  if (const auto fault = fault_of(program)) return "it " + *fault;
  for (const OwnLibrary& library : libraries) {
    const auto fault = library.path.empty() ? "cannot be found" : fault_of(ElfFile(library.path));
    if (fault) return fmt::format("it needs {}, which {}", library.name, *fault);
  }
  return std::nullopt;
}

}  // namespace tutti::os
