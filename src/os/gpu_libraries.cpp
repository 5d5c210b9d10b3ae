#include "os/gpu_libraries.hpp"

#include <algorithm>
#include <fstream>

#include "base/code/loaded_code.hpp"
#include "base/input_error.hpp"
#include "os/fibers/modules/libraries.hpp"
#include "os/inspect.hpp"

namespace tutti::os {
namespace {

bool is_gpu_library(std::string_view name) {
  return std::ranges::count(gpu_libraries, name) > 0;
}

// It loads the driver as it runs, and asks that for a private table.
void require_no_static_runtime(const ElfFile& file) {
  const std::vector<ElfFile::Symbol> symbols = file.symbols();
  if (std::ranges::count(symbols, "dlopen", &ElfFile::Symbol::name) == 0) return;
  if (!file.has_constant("cuGetExportTable") || !file.has_constant("cudaErrorLaunchFailure"))
    return;
  throw InputError(
      "'{}' has CUDA's runtime linked in statically, which is nvcc's default; link it again with "
      "'--cudart shared'. In CMake, set CMAKE_CUDA_RUNTIME_LIBRARY to Shared",
      file.path());
}

bool names_gpu_library(const ElfFile& file) {
  const std::vector<std::string_view> names = file.needed_libraries();
  for (const std::string_view name : names) {
    if (name.starts_with("libcudart.so") && !is_gpu_library(name))
      throw InputError("'{}' needs {}; build it with CUDA 12 or 13", file.path(), name);
  }
  return std::ranges::any_of(names, is_gpu_library);
}

}  // namespace

// NVIDIA's own libraries each have a static runtime too, but a program may never call them.
bool uses_gpus(const std::string& path) {
  if (libraries_named_by(path).empty()) return false;
  const ElfFile program(path);
  require_no_static_runtime(program);
  bool uses = names_gpu_library(program);
  for (const OwnLibrary& library : own_libraries(path, program)) {
    if (library.path.empty()) continue;
    const ElfFile file(library.path);
    if (!names_gpu_library(file)) continue;
    require_no_static_runtime(file);
    uses = true;
  }
  return uses;
}

void require_no_other_cuda() {
  for (const char* name : gpu_libraries) {
    if (const std::optional<LoadedCode> code = code_named(name); code && !code->is_tuttis())
      throw InputError("its program has loaded the real {}; give 'tutti run' --gpus", name);
  }
  if (const std::string self = LoadedCode().path(); std::ifstream(self))
    require_no_static_runtime(ElfFile(self));
}

}  // namespace tutti::os
