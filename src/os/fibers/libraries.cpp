#include "os/fibers/libraries.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <sstream>

#include "base/child_process.hpp"
#include "os/fibers/known_functions.hpp"

namespace tutti::os {
namespace {

constexpr std::string_view c_libraries =
    "libc.so.6 libpthread.so.0 librt.so.1 libdl.so.2 libutil.so.1";

constexpr std::string_view other_known_libraries = R"(
  libmpi.so.12 libmpich.so.12 libmpichcxx.so.12 libmpicxx.so.12 libmpi_abi.so.1
  libmpifort.so.12 libmpichfort.so.12 libgfortran.so.5
  ld-linux-x86-64.so.2 libm.so.6 libmvec.so.1 libstdc++.so.6 libgcc_s.so.1 libatomic.so.1
  libquadmath.so.0 libimf.so libsvml.so libintlc.so.5
  libz.so.1 libbz2.so.1* liblzma.so.5 liblz4.so.1 libzstd.so.1 libfmt.so.* libnuma.so.1
)";

template <class Locate>
std::vector<OwnLibrary> follow_needs(const ElfFile& program, Locate locate) {
  std::vector<OwnLibrary> found;
  const auto add_needs = [&](const ElfFile& file) {
    for (const std::string_view name : file.needed_libraries()) {
      if (is_known_library(name) || std::ranges::count(found, name, &OwnLibrary::name) > 0)
        continue;
      found.push_back({std::string(name), locate(std::string(name))});
    }
  };
  add_needs(program);
  for (std::size_t next = 0; next < found.size(); ++next) {  // NOLINT: the list grows
    if (!found[next].path.empty()) add_needs(ElfFile(found[next].path));
  }
  return found;
}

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

std::string path_of_loaded(const std::string& name) {
  link_map* library = nullptr;
  if (void* const handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD))
    dlinfo(handle, RTLD_DI_LINKMAP, &library);
  return library == nullptr ? "" : library->l_name;
}

}  // namespace

bool is_c_library(std::string_view name) {
  return is_listed(c_libraries, name);
}

bool is_known_library(std::string_view name) {
  return is_c_library(name) || is_listed(other_known_libraries, name);
}

std::vector<OwnLibrary> own_libraries(const std::string& path, const ElfFile& program) {
  if (std::ranges::all_of(program.needed_libraries(), is_known_library)) return {};
  std::map<std::string, std::string> paths = ask_loader(path);
  return follow_needs(program, [&](const std::string& name) { return paths[name]; });
}

std::vector<OwnLibrary> loaded_own_libraries(const ElfFile& program) {
  return follow_needs(program, path_of_loaded);
}

}  // namespace tutti::os
