#include "os/program.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "base/child_process.hpp"

namespace tutti::os {
namespace {

std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}

}  // namespace

void stop_preloading() {
  const char* const preloaded = std::getenv("LD_PRELOAD");
  if (preloaded == nullptr) return;
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&stop_preloading), &self);

  std::string kept;
  for (std::string_view rest = preloaded; !rest.empty();) {
    const std::string_view library = rest.substr(0, rest.find_first_of(": "));
    rest.remove_prefix(std::min(library.size() + 1, rest.size()));
    if (library.empty() || folder_of(library) == folder_of(self.dli_fname)) continue;
    kept.append(kept.empty() ? "" : ":").append(library);
  }
  if (kept.empty())
    unsetenv("LD_PRELOAD");
  else
    setenv("LD_PRELOAD", kept.c_str(), 1);
}

int execute(const std::string& path, std::vector<std::string> arguments) {
  execv(path.c_str(), c_strings(arguments).data());
  return errno;
}

// The file itself has been read by then.
std::string why_not_started(int error) {
  if (error != ENOENT) return std::strerror(error);
  return "the interpreter that it names does not exist. Does its first line end in CR LF?";
}

}  // namespace tutti::os
