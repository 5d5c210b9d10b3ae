#include "os/singleton.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "os/inspect.hpp"
#include "os/program.hpp"

namespace tutti::os {

void restart_as_singleton(char** argv) {
  for (const char* of_a_launcher : {"PMI_RANK", "PMIX_RANK"}) {
    if (std::getenv(of_a_launcher) != nullptr) return;
  }
  if (argv[0] == nullptr || !starts_mpi()) return;

  // A tool that follows each exec, such as Valgrind, can lead back here.
  constexpr const char* restarted_variable = "TUTTI_RESTARTED";
  const std::string process = std::to_string(getpid());
  const char* const restarted = std::getenv(restarted_variable);
  if (restarted != nullptr && restarted == process) return;
  setenv(restarted_variable, process.c_str(), 1);

  namespace fs = std::filesystem;
  std::error_code unknown;
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&restart_as_singleton), &library);
  const fs::path home = fs::canonical(library.dli_fname, unknown).parent_path().parent_path();
  const fs::path self = fs::read_symlink("/proc/self/exe", unknown);
  const fs::path as_typed = argv[0];
  const bool keeps_name = as_typed.has_parent_path() && fs::equivalent(as_typed, self, unknown);

  std::vector<std::string> command{"tutti", "run", "-n", "1", keeps_name ? as_typed : self};
  while (*++argv != nullptr)
    command.emplace_back(*argv);
  execute(home / "bin" / "tutti", command);
}

}  // namespace tutti::os
