#include "base/code/loaded_code.hpp"

#include <link.h>

#include <algorithm>
#include <filesystem>
#include <span>

namespace tutti {
namespace {

LoadedCode describe_loaded(const dl_phdr_info& module) {
  LoadedCode code{.name = module.dlpi_name, .bias = module.dlpi_addr, .begin = UINT64_MAX};
  for (const auto& segment : std::span(module.dlpi_phdr, module.dlpi_phnum)) {
    if (segment.p_type != PT_LOAD) continue;
    code.begin = std::min(code.begin, code.bias + segment.p_vaddr);
    code.end = std::max(code.end, code.bias + segment.p_vaddr + segment.p_memsz);
  }
  return code;
}

template <class Test>
std::optional<LoadedCode> find_loaded(Test is_wanted) {
  struct Search {
    Test is_wanted;
    std::optional<LoadedCode> found;
  } search{is_wanted};
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t /*size*/, void* state) {
        Search& self = *static_cast<Search*>(state);
        if (const LoadedCode code = describe_loaded(*module); self.is_wanted(code))
          self.found = code;
        return self.found ? 1 : 0;
      },
      &search);
  return search.found;
}

std::string_view folder_of_code(const LoadedCode& code) {
  return code.name.substr(0, code.name.rfind('/') + 1);
}

}  // namespace

std::string LoadedCode::path() const {
  std::error_code unknown;
  const std::string found =
      std::filesystem::canonical(name.empty() ? "/proc/self/exe" : name, unknown);
  return unknown ? std::string(name) : found;
}

bool LoadedCode::is_tuttis() const {
  const auto own = code_holding(reinterpret_cast<std::uint64_t>(&code_holding));
  return own && !name.empty() && folder_of_code(*own) == folder_of_code(*this);
}

std::optional<LoadedCode> code_holding(std::uint64_t address) {
  return find_loaded([address](const LoadedCode& code) { return code.holds(address); });
}

std::optional<LoadedCode> code_named(std::string_view file_name) {
  return find_loaded([file_name](const LoadedCode& code) { return code.file_name() == file_name; });
}

}  // namespace tutti
