#include "os/fibers/modules/libraries.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <sstream>

#include "base/child_process.hpp"
#include "os/name_list.hpp"

namespace tutti::os {
namespace {

// Tutti itself runs on the C library and GCC's unwinder, and libquadmath hooks into the first.
// C++'s library would add 22 kB to each switch, or 73 kB of heap and its own copy to each rank.
constexpr std::string_view system_libraries = R"(
  ld-linux-x86-64.so.2 libc.so.6 libm.so.6 libmvec.so.1 libpthread.so.0 librt.so.1 libdl.so.2
  libutil.so.1 libresolv.so.2 libanl.so.1 libgcc_s.so.1 libquadmath.so.0 libstdc++.so.6
)";

// Tutti has a library of its own in the place of each.
constexpr std::string_view replaced_libraries = R"(
  libmpi.so.12 libmpich.so.12 libmpi_abi.so.1 libmpifort.so.12 libmpichfort.so.12
  libmpi.so.40 libmpi_mpifh.so.40 libmpi_usempi_ignore_tkr.so.40 libmpi_usempif08.so.40
  libopen-pal.so.40 libopen-pal.so.80 libopen-rte.so.40 libtutti-dispatch.so
  libgomp.so.1 libomp.so* libiomp5.so libcudart.so.12 libcudart.so.13 libnccl.so.2
)";

// As ldd does. None of the program's code runs.
std::string list_libraries(const std::string& program) {
  std::error_code unknown;
  const std::string real_path = std::filesystem::canonical(program, unknown);  // for $ORIGIN
  std::vector<std::string> environment{"LD_TRACE_LOADED_OBJECTS=1"};
  for (char** entry = environ; *entry != nullptr; ++entry)
    environment.emplace_back(*entry);
  return reply_of({{"/lib64/ld-linux-x86-64.so.2", real_path}, environment}, false).text;
}

// Its lines are "\tNAME => PATH (ADDRESS)", or "\tPATH (ADDRESS)" if the two are the same.
std::map<std::string, std::string> ask_loader(const std::string& program) {
  std::map<std::string, std::string> paths;
  std::istringstream lines(list_libraries(program));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t address = line.rfind(" (0x");
    if (address == std::string::npos || !line.starts_with('\t')) continue;
    line = line.substr(1, address - 1);
    const std::size_t arrow = line.find(" => ");
    paths[line.substr(0, arrow)] = arrow == std::string::npos ? line : line.substr(arrow + 4);
  }
  return paths;
}

}  // namespace

bool is_shared_library(std::string_view name) {
  return is_listed(system_libraries, name) || is_listed(replaced_libraries, name);
}

bool is_gated_library(std::string_view name) {
  return is_listed("libstdc++.so* libtutti-openmp.so", name);
}

std::vector<OwnLibrary> own_libraries(const std::string& path, const ElfFile& program) {
  if (std::ranges::all_of(program.needed_libraries(), is_shared_library)) return {};
  std::map<std::string, std::string> paths = ask_loader(path);
  std::vector<OwnLibrary> found;
  const auto add_needs = [&](const ElfFile& file) {
    for (const std::string_view name : file.needed_libraries()) {
      if (!is_shared_library(name) && std::ranges::count(found, name, &OwnLibrary::name) == 0)
        found.push_back({std::string(name), paths[std::string(name)]});
    }
  };
  add_needs(program);
  for (std::size_t next = 0; next < found.size(); ++next) {  // NOLINT: the list grows
    if (!found[next].path.empty()) add_needs(ElfFile(found[next].path));
  }
  return found;
}

}  // namespace tutti::os
