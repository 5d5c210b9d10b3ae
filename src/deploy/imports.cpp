#include "deploy/imports.hpp"

#include <link.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "base/text.hpp"

namespace tutti::deploy {
namespace {

struct LoadedFile {
  std::string_view name;
  std::string_view strings;  // of its dynamic symbols
};

std::string_view strings_of(const dl_phdr_info& module) {
  Elf64_Addr strings = 0;
  std::size_t size = 0;
  for (const Elf64_Phdr& segment : std::span(module.dlpi_phdr, module.dlpi_phnum)) {
    if (segment.p_type != PT_DYNAMIC) continue;
    const auto* entry = reinterpret_cast<const Elf64_Dyn*>(module.dlpi_addr + segment.p_vaddr);
    for (; entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
      if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
    }
  }
  if (strings < module.dlpi_addr) strings += module.dlpi_addr;  // the loader may have done that
  return {reinterpret_cast<const char*>(strings), size};
}

std::vector<LoadedFile> loaded_files() {
  std::vector<LoadedFile> files;
  const auto add = [](dl_phdr_info* module, std::size_t /*size*/, void* list) {
    const std::string_view path = module->dlpi_name;
    static_cast<std::vector<LoadedFile>*>(list)->push_back(
        {path.substr(path.rfind('/') + 1), strings_of(*module)});
    return 0;
  };
  dl_iterate_phdr(add, &files);
  return files;
}

bool is_mpi_itself(std::string_view name) {
  return std::ranges::any_of(words("libmpi. libmpi_ libmpich libmpifort libmpicxx libtutti-"),
                             [=](std::string_view start) { return name.starts_with(start); });
}

// Empty unless it is MPI's.
std::string function_of(std::string_view symbol) {
  if (symbol.starts_with('p') || symbol.starts_with('P')) symbol.remove_prefix(1);
  if (!same_but_for_case(symbol.substr(0, 3), "mpi")) return "";
  std::string name(symbol.substr(symbol.find('_') + 1));
  std::ranges::transform(name, name.begin(), [](unsigned char each) { return std::tolower(each); });
  for (const std::string_view suffix : words("_ _ _large _f08ts _f08 _c")) {
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
  return name;
}

}  // namespace

std::vector<std::string> mpi_functions_named() {
  std::vector<std::string> functions;
  for (auto [name, strings] : loaded_files()) {
    if (is_mpi_itself(name)) continue;
    while (!strings.empty()) {
      const std::string_view symbol = strings.substr(0, strings.find('\0'));
      strings.remove_prefix(std::min(symbol.size() + 1, strings.size()));
      if (std::string function = function_of(symbol); !function.empty())
        functions.push_back(std::move(function));
    }
  }
  return functions;
}

bool is_loaded(std::string_view library) {
  return std::ranges::any_of(
      loaded_files(), [=](const LoadedFile& file) { return file.name.starts_with(library); });
}

}  // namespace tutti::deploy
