#pragma once

#include <optional>
#include <vector>

#include "os/fibers/module.hpp"

namespace tutti::os {

// GNU Fortran's run-time library. Its units, arguments, options and random numbers all hang on
// under 2 KB of variables. Each rank gets its own, and runs the library's constructors on them.
class FortranLibrary {
 public:
  // Nothing if it is not loaded. Otherwise, undoes what its constructors have done for the process.
  static std::optional<FortranLibrary> take_over();

  std::vector<Variables> variables() const { return module_.variables(); }

  // For the running rank.
  void construct(int argc, char** argv) const;
  void destruct() const { module_.destruct(); }

 private:
  explicit FortranLibrary(const dl_phdr_info& place);

  Module module_;
  std::vector<const char*> environment_;
};

}  // namespace tutti::os
